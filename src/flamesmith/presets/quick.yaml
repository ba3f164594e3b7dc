# Under ten minutes on two cores, with no download. Training goes on from the bundled weights.
train_gan:
  start_from: bundled
  steps: 200
  validate_every: 100
  generator_rate: 0.0002
  discriminator_rate: 0.0005
train_ddpm:
  start_from: bundled
  steps: 200
  validate_every: 100
  rate: 0.0003
train_upscaler:
  start_from: bundled
  steps: 150
  validate_every: 75
  rate: 0.0002
evaluate:
  count: 128
  features: random
sample:
  count: 256
fuse:
  count: 300
prove:
  shares: [0.5]
  detector: {pretrained: false, steps: 150, size: 128}
