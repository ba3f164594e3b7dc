# For one GPU and about an hour: larger networks, trained for longer.
train_gan:
  steps: 25000
  validate_every: 1000
  ema: 0.999
  generator: {latent: 128, width: 512, depths: [3, 3, 2], heads: [4, 4, 2], mlp_ratio: 4, window: 16}
  discriminator: {widths: [128, 128]}
  generator_batch: 64
  discriminator_batch: 64
  generator_rate: 0.0004
  discriminator_rate: 0.001
train_ddpm:
  steps: 25000
  validate_every: 1000
  ema: 0.999
  unet: {widths: [96, 192, 192], blocks: 2, patch: 1, dropout: 0.1}
  batch: 128
  rate: 0.0008
train_upscaler:
  steps: 20000
  validate_every: 1000
  network: {width: 96, blocks: 6, fine_width: 32}
  critic: {widths: [64, 128], modules: 2}
  batch: 32
  rate: 0.0006
evaluate:
  count: 2000
  side: 224
sample:
  count: 10000
  solver_steps: 20
fuse:
  count: 50000
prove:
  detector: {size: 320, steps: 3000, batch: 32}
