# The whole job. Stage NAME is src/flamesmith/stages/NAME.py, and reads section NAME of params.yaml.
# Its deps are its data, then the code that it imports (`make generated` keeps that part in step).
# Outputs marked *local never leave this machine: only the release is pushed.
stages:
  ingest:  # index the flame sources: groups, splits, and each reject with its reason
    cmd: python pipeline/stage.py ingest
    params: [ingest]
    deps: [data/raw/flames,
      src/flamesmith/stages/ingest.py, src/flamesmith/core, src/flamesmith/formats, src/flamesmith/sources]
    outs: [data/ingested: &local {push: false}, data/splits.json: {push: false, persist: true}]
    metrics: [reports/metrics/ingest.json: *local]

  screen:  # the same for backgrounds, setting aside those that show flame
    cmd: python pipeline/stage.py screen
    params: [screen, ingest.flame_class]
    deps: [data/raw/backgrounds, data/raw/test, data/ingested, src/flamesmith/bundled/screen.safetensors,
      src/flamesmith/stages/screen.py, src/flamesmith/core, src/flamesmith/formats,
      src/flamesmith/fusion/backgrounds.py, src/flamesmith/nets/devices.py, src/flamesmith/nets/weights.py,
      src/flamesmith/sources]
    outs: [data/screened: *local]
    metrics: [reports/metrics/screen.json: *local]

  crop:  # cut the flames out, with alpha
    cmd: python pipeline/stage.py crop
    params: [crop]
    deps: [data/ingested, src/flamesmith/bundled/pixels.json, src/flamesmith/bundled/exposure.json,
      src/flamesmith/stages/crop.py, src/flamesmith/core, src/flamesmith/formats, src/flamesmith/inference,
      src/flamesmith/sources]
    outs: [data/crops: *local, reports/sheets/crops.png: *local]
    metrics: [reports/metrics/crop.json: *local]

  train_gan:
    cmd: python pipeline/stage.py train_gan
    params: [train_gan]
    deps: [data/crops/train, data/crops/val, src/flamesmith/bundled/gan.safetensors,
      src/flamesmith/stages/train_gan.py, src/flamesmith/core, src/flamesmith/metrics/distances.py,
      src/flamesmith/metrics/random_features.py, src/flamesmith/metrics/traits.py, src/flamesmith/nets/csn.py,
      src/flamesmith/nets/devices.py, src/flamesmith/nets/images.py, src/flamesmith/nets/tcsngan_params.py,
      src/flamesmith/nets/transformer.py, src/flamesmith/nets/weights.py, src/flamesmith/training/augment.py,
      src/flamesmith/training/balance.py, src/flamesmith/training/diffaugment.py, src/flamesmith/training/draws.py,
      src/flamesmith/training/gan.py, src/flamesmith/training/gan_params.py, src/flamesmith/training/loop.py,
      src/flamesmith/training/loop_params.py, src/flamesmith/training/muon.py, src/flamesmith/training/processes.py,
      src/flamesmith/training/profile.py, src/flamesmith/training/trainer.py, src/flamesmith/training/validation.py]
    outs: [data/models/gan.safetensors: *local, reports/curves/gan.csv: *local]

  train_ddpm:
    cmd: python pipeline/stage.py train_ddpm
    params: [train_ddpm]
    deps: [data/crops/train, data/crops/val, src/flamesmith/bundled/ddpm.safetensors,
      src/flamesmith/stages/train_ddpm.py, src/flamesmith/core, src/flamesmith/diffusion,
      src/flamesmith/metrics/distances.py, src/flamesmith/metrics/random_features.py, src/flamesmith/metrics/traits.py,
      src/flamesmith/nets/devices.py, src/flamesmith/nets/images.py, src/flamesmith/nets/unet.py,
      src/flamesmith/nets/unet_params.py, src/flamesmith/nets/weights.py, src/flamesmith/training/augment.py,
      src/flamesmith/training/balance.py, src/flamesmith/training/ddpm.py, src/flamesmith/training/ddpm_params.py,
      src/flamesmith/training/denoiser.py, src/flamesmith/training/draws.py, src/flamesmith/training/loop.py,
      src/flamesmith/training/loop_params.py, src/flamesmith/training/muon.py, src/flamesmith/training/processes.py,
      src/flamesmith/training/profile.py, src/flamesmith/training/trainer.py, src/flamesmith/training/validation.py]
    outs: [data/models/ddpm.safetensors: *local, reports/curves/ddpm.csv: *local]

  train_upscaler:
    cmd: python pipeline/stage.py train_upscaler
    params: [train_upscaler]
    deps: [data/crops/train_full, data/crops/val_full, src/flamesmith/bundled/upscaler.safetensors,
      src/flamesmith/stages/train_upscaler.py, src/flamesmith/core, src/flamesmith/metrics/distances.py,
      src/flamesmith/metrics/random_features.py, src/flamesmith/metrics/traits.py, src/flamesmith/nets/csn.py,
      src/flamesmith/nets/devices.py, src/flamesmith/nets/images.py, src/flamesmith/nets/tcsngan_params.py,
      src/flamesmith/nets/upscaler.py, src/flamesmith/nets/upscaler_params.py, src/flamesmith/nets/weights.py,
      src/flamesmith/training/augment.py, src/flamesmith/training/balance.py, src/flamesmith/training/draws.py,
      src/flamesmith/training/loop.py, src/flamesmith/training/loop_params.py, src/flamesmith/training/muon.py,
      src/flamesmith/training/patches.py, src/flamesmith/training/processes.py, src/flamesmith/training/profile.py,
      src/flamesmith/training/trainer.py, src/flamesmith/training/upscaler.py,
      src/flamesmith/training/upscaler_params.py, src/flamesmith/training/validation.py]
    outs: [data/models/upscaler.safetensors: *local, reports/curves/upscaler.csv: *local]

  evaluate:  # fidelity, diversity and copy rate of each generator, against held-out clips
    cmd: python pipeline/stage.py evaluate
    params: [evaluate]
    deps: [data/crops/train, data/crops/val, data/models/gan.safetensors, data/models/ddpm.safetensors,
      src/flamesmith/stages/evaluate.py, src/flamesmith/core, src/flamesmith/diffusion, src/flamesmith/metrics,
      src/flamesmith/nets, src/flamesmith/training]
    outs: [data/evaluated: *local, reports/sheets/gan.png: *local, reports/sheets/ddpm.png: *local]
    metrics: [reports/metrics/evaluate.json: *local]

  sample:  # draw flames, and drop the blank, the broken and the copies
    cmd: python pipeline/stage.py sample
    params: [sample]
    deps: [data/crops/train, data/models/gan.safetensors, data/models/ddpm.safetensors, reports/metrics/evaluate.json,
      src/flamesmith/stages/sample.py, src/flamesmith/core, src/flamesmith/diffusion, src/flamesmith/metrics/copies.py,
      src/flamesmith/metrics/traits.py, src/flamesmith/metrics/variety.py, src/flamesmith/nets, src/flamesmith/training]
    outs: [data/samples: *local]
    metrics: [reports/metrics/sample.json: *local]

  upscale:  # the bank of 192x192 flames
    cmd: python pipeline/stage.py upscale
    params: [upscale]
    deps: [data/samples, data/models/upscaler.safetensors,
      src/flamesmith/stages/upscale.py, src/flamesmith/core, src/flamesmith/nets, src/flamesmith/training]
    outs: [data/bank: *local, reports/sheets/bank.png: *local]

  fuse:  # scenes, with a box and a mask for each flame
    cmd: python pipeline/stage.py fuse
    params: [fuse]
    deps: [data/bank, data/screened, data/crops/train_full, data/crops/exposure.json,
      src/flamesmith/stages/fuse.py, src/flamesmith/core, src/flamesmith/fusion,
      src/flamesmith/inference/regressions.py, src/flamesmith/training/balance.py]
    outs: [data/scenes: *local, reports/sheets/scenes.jpg: *local]
    metrics: [reports/metrics/fuse.json: *local]

  prove:  # a detector trained with and without the scenes, scored on real photos
    cmd: python pipeline/stage.py prove
    params: [prove, ingest.flame_class]
    deps: [data/scenes, data/ingested, data/raw/test,
      src/flamesmith/stages/prove.py, src/flamesmith/core, src/flamesmith/detector, src/flamesmith/formats,
      src/flamesmith/nets/devices.py, src/flamesmith/sources]
    metrics: [reports/metrics/prove.json: *local]

  package:  # the release: shards, manifest and card
    cmd: python pipeline/stage.py package
    params: [params.yaml: ]  # the manifest records them all
    deps: [data/scenes, data/ingested/index.json, data/screened/index.json, data/models/gan.safetensors,
      data/models/ddpm.safetensors, data/models/upscaler.safetensors, reports/metrics/evaluate.json,
      reports/metrics/prove.json,
      src/flamesmith/stages/package.py, src/flamesmith/core, src/flamesmith/formats, src/flamesmith/release,
      src/flamesmith/sources/index.py, src/flamesmith/sources/splits.py, src/flamesmith/training/sample_params.py]
    outs: [data/release]

  report:  # one page: should I train on this?
    cmd: python pipeline/stage.py report
    params: [report]
    deps: [data/release, data/ingested, data/screened, data/crops, data/evaluated, data/bank, reports/metrics,
      reports/curves,
      src/flamesmith/stages/report.py, src/flamesmith/core, src/flamesmith/formats, src/flamesmith/release,
      src/flamesmith/report, src/flamesmith/sources/index.py, src/flamesmith/sources/splits.py]
    outs: [reports/index.html: *local]

plots:
  - GAN losses: {x: step, y: {reports/curves/gan.csv: [generator_loss, discriminator_loss]}}
  - GAN validation: {x: step, y: {reports/curves/gan.csv: validation}}
  - DDPM loss: {x: step, y: {reports/curves/ddpm.csv: loss}}
  - DDPM validation: {x: step, y: {reports/curves/ddpm.csv: validation}}
  - Upscaler loss: {x: step, y: {reports/curves/upscaler.csv: pixel_loss}}
  - Upscaler validation: {x: step, y: {reports/curves/upscaler.csv: validation}}
  - reports/sheets
