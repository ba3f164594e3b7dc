# The networks and the rectangle fusion of the TCSNGAN paper, and Ho et al.'s DDPM. Needs a GPU.
crop:
  alpha: rectangle
train_gan:
  steps: 100000
  validate_every: 2000
  cooldown: 0.0
  ema: 0.999
  augment: 0.0
  channels: 3
  generator:
    latent: 256
    width: 1024
    depths: [5, 4, 2]
    heads: [4, 4, 4]
    mlp_ratio: 4
    window: 64
    dropout: 0.1
  discriminator: {widths: [768, 768], modules: 4}
  generator_batch: 128
  discriminator_batch: 64
  optimiser: adam
  generator_rate: 0.0001
  discriminator_rate: 0.00015
train_ddpm:
  steps: 50000
  validate_every: 2000
  cooldown: 0.0
  ema: 0.999
  channels: 3
  unet: {widths: [128, 256, 256, 256], blocks: 2, patch: 1, dropout: 0.1}
  predicts: noise
  loss_weight: plain
  variance: beta
  batch: 128
  optimiser: adam
  rate: 0.0002
train_upscaler:
  steps: 20000
  adversarial_weight: 0.0
evaluate:
  count: 2000
  features: inception
  sampler: ancestral
sample:
  count: 10000
  sampler: ancestral
fuse:
  recipe: paper
