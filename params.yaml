# One section for each stage of dvc.yaml. A change reruns that stage and those after it.

ingest:
  flame_class: null           # The class of flames, if not fire or flame; commas separate several
  val_share: 0.2              # Share of the clips and of their flames to hold out

screen:
  flame_threshold: 0.98       # Set aside a photo whose flame score is higher; 1 keeps all
  fireplace_threshold: 0.3    # The same for its fireplace score
  keep: []                    # Names or patterns, such as yard/*, of photos to keep whatever their score
  max_side: 1280              # Longer photos are shrunk to this
  min_side: 64                # Shortest usable photo side, in pixels

crop:
  size: 32                    # Side of the squares that generators learn
  alpha: matte                # A soft cut-out, or the opaque rectangle of the paper
  classifier: logistic        # The pixel classifier that turns boxes into mattes
  min_side: 30                # Shortest usable flame, on its longer side
  max_side: 384               # Longer flames are shrunk to this
  max_pictures: 8000          # Most pictures to crop; the longest clips are thinned first
  min_flames: 20              # Fewest training flames worth going on with

train_gan:
  start_from: bundled         # The first weights. The bundled ones need the default networks
  steps: 200                  # Training steps
  validate_every: 100         # Steps between validations and checkpoints
  cooldown: 0.5               # Last share of steps, with a falling rate
  ema: 0.998                  # Decay of the weights' moving average
  max_clip_share: 0.2         # Most draws that one clip may give
  augment: 1.0                # Strength of warps and colour shifts
  seed: 0                     # Seed of the first weights and of every draw
  channels: 4                 # 4 is RGBA; 3 is RGB, and gives rectangles
  generator:                  # The Transformer generator. Lists have one value for each grid, coarsest first.
    latent: 64                # Length of z
    width: 192                # Channels of the first grid
    depths: [2, 2, 1]         # Encoder blocks
    heads: [4, 2, 1]          # Attention heads
    mlp_ratio: 2              # Hidden width of an MLP, over its input's
    window: 8                 # Longest side of an attention window
    dropout: 0.0              # Dropout after attention and MLP
  discriminator:              # The CSN discriminator.
    widths: [32, 64]          # Channels of each Res_CSN block
    modules: 4                # K, the number of CSN modules
    spectral_norm: true       # Divide each weight by its top singular value
  generator_batch: 16         # Images a step, over all processes
  discriminator_batch: 16     # Images a step, over all processes
  optimiser: muon             # For the hidden layers
  generator_rate: 0.0002      # Peak learning rate
  discriminator_rate: 0.0005  # Peak learning rate
  diffaugment: both           # Which images DiffAugment changes

train_ddpm:
  start_from: bundled         # The first weights. The bundled ones need the default networks
  steps: 200                  # Training steps
  validate_every: 100         # Steps between validations and checkpoints
  cooldown: 0.5               # Last share of steps, with a falling rate
  ema: 0.998                  # Decay of the weights' moving average
  max_clip_share: 0.2         # Most draws that one clip may give
  augment: 1.0                # Strength of warps and colour shifts
  seed: 0                     # Seed of the first weights and of every draw
  channels: 4                 # 4 is RGBA; 3 is RGB, and gives rectangles
  unet:                       # The noise predictor.
    widths: [64, 96, 128]     # Channels at each resolution
    blocks: 1                 # Residual blocks a resolution, each way
    patch: 2                  # Side of the pixel groups that it works on
    dropout: 0.0              # Dropout inside residual blocks
  schedule:                   # How β runs over the steps.
    steps: 1000               # T
    beta_start: 0.0001        # The first β
    beta_end: 0.02            # The last β
    shape: linear             # Linear in β, linear in √β, or a cosine in ᾱ (which has its own ends)
  predicts: velocity          # The U-Net's output: ε itself, or v, from which ε follows
  loss_weight: velocity       # The weight of ‖ε − ε_θ‖² at each step
  variance: posterior         # σ² of the ELBO and the full sampler
  batch: 32                   # Images a step, over all processes
  optimiser: muon             # For the hidden layers
  rate: 0.0003                # Peak learning rate

train_upscaler:
  start_from: bundled         # The first weights. The bundled ones need the default networks
  steps: 150                  # Training steps
  validate_every: 75          # Steps between validations and checkpoints
  cooldown: 0.5               # Last share of steps, with a falling rate
  ema: 0.998                  # Decay of the weights' moving average
  max_clip_share: 0.2         # Most draws that one clip may give
  augment: 1.0                # Strength of warps and colour shifts
  seed: 0                     # Seed of the first weights and of every draw
  network:                    # The PixelShuffle network.
    factor: 6                 # Enlargement: 192 over crop.size
    width: 48                 # Channels at the small size
    blocks: 3                 # Residual blocks at the small size
    fine_width: 16            # Channels after the first PixelShuffle
  critic:                     # The CSN discriminator.
    widths: [32, 64]          # Channels of each Res_CSN block
    modules: 1                # K, the number of CSN modules
    spectral_norm: true       # Divide each weight by its top singular value
  batch: 12                   # Images a step, over all processes
  rate: 0.0002                # Peak learning rate
  adversarial_weight: 0.1     # More gives more detail and less PSNR; 0 gives no invention

evaluate:
  sampler: fast               # For the DDPM: DPM-Solver++, or its own sampler through all T steps
  solver_steps: 16            # Steps of the fast sampler
  seed: 0                     # Seed of the samples
  count: 128                  # Samples of each generator, unfiltered
  features: random            # What describes a flame. Only random convolutions need no download
  side: 112                   # Size of DINOv2's input

sample:
  sampler: fast               # For the DDPM: DPM-Solver++, or its own sampler through all T steps
  solver_steps: 16            # Steps of the fast sampler
  seed: 0                     # Seed of the samples
  count: 256                  # Flames in the bank, at 147 kB each
  mix:                        # Each generator's part of the bank. The two need not add up to 1.
    gan: 0.5                  # TCSNGAN's part
    ddpm: 0.5                 # The DDPM's part
  drop_faulty: true           # Drop blank and broken flames. Copies are dropped in any case

upscale:
  seed: 0                     # Seed of the noise from which detail is made

fuse:
  count: 300                  # Scenes to make.
  seed: 0                     # The same seed gives the same scenes.
  size: 640                   # Longer side of a scene, in pixels.
  recipe: default             # `paper` pastes rectangles, `paste` cut-outs.
  flames: generated           # `real` and `mix` put your own flames' pixels in the release.
  fire_free: 0.15             # Share of scenes with no fire.
  max_fires: 5                # Most fires placed in a scene.
  sizes:                      # The longer side of a fire, as a fraction of the longer side of the scene.
    smallest: 0.0125          # 0.0125 is 8 px of 640.
    largest: 1.0              # 1 is a fire that fills the frame.
  cameras: {}                 # Sizes for single cameras, by the name of their subfolder.
  effects:                    # How often the `default` recipe uses each effect. 0 switches one off.
    clusters: 0.7             # A fire is several flames, heaped or in a line.
    candles: 0.12             # A scene's fires are smooth candle flames.
    turbulence: 0.85          # A fire is torn into tongues and filaments.
    recolour: 0.95            # A fire takes another temperature and exposure.
    glow: 0.9                 # Fires light their surroundings and bloom.
    smoke: 0.65               # Smoke rises from the fires.
    scorch: 0.9               # Soot and dull red embers surround the fires.
    occlusion: 0.55           # Something stands in front of a fire.
    night: 0.4                # The background is darkened to dusk or night.
    decoys: 0.7               # Things in the background are painted like fire.
    haze: 0.25                # Smoke or fog veils the whole scene, flames too.
    camera: 0.7               # Blur, noise and compression pass over the scene.
  quality: 90                 # JPEG quality.
  shard_scenes: 250           # Scenes in a tar shard.

prove:
  detector:                   # How one detector is trained.
    backbone: mobilenetv3_small_100.lamb_in1k  # A timm model name.
    pretrained: false         # Download the backbone's ImageNet weights.
    size: 128                 # Input side, in pixels.
    steps: 150                # Training steps, the same with and without scenes.
    batch: 16                 # Pictures in a step.
    rate: 0.002               # Peak learning rate.
  seeds: 3                    # Detectors trained for each figure.
  shares: [0.5]               # Synthetic shares of a batch to try. The first stands with no test set.
  validation: 0.35            # Part of the test set that picks the share.

package:
  title: Synthetic fire scenes  # The card's heading.
  licence: ''                 # The licence that you offer the release under. The sources' terms still apply.

report: {}
