# The twelve recipes from which modern.yaml takes its own: the best mean validation AUROC.
name: modern_search
title: The search for the modern recipe
seeds: [0]

cells:
  - &first
    dataset: clinc_full
    encoder: &mpnet
      name: transformer
      label: MPNet
      model: sentence-transformers/all-mpnet-base-v2
      pooling: mean
      trainable_layers: 0
      normalize: true
      projection: true
    loss: &lmcl {name: lmcl, scale: 20, margin: 0.2, epochs: 6, lr: 0.001, patience: null, label: LMCL 1e-3}
    scorer: [energy, knn, gda, lof(distance=cosine), "sum(of=[energy,knn])"]
    threshold: val_ind_f1
  - &second
    <<: *first
    loss: {<<: *lmcl, lr: 0.0003, label: LMCL 3e-4}
    scorer: [knn, "sum(of=[energy,knn])"]
  - &third
    <<: *first
    loss:
      - {<<: *lmcl, lr: 0.0001, label: LMCL 1e-4}
      - {name: scl, epochs: 6, lr: 0.0003, batch_size: 256, adversarial: 0, label: SCL 3e-4}
      - {name: scl, epochs: 6, lr: 0.001, batch_size: 256, adversarial: 0, label: SCL 1e-3}
      - {name: kncl, epochs: 6, lr: 0.0003, batch_size: 256, adversarial: 0, label: KNCL 3e-4}
    scorer: knn
  - &fourth
    <<: *first
    encoder: {<<: *mpnet, model: sentence-transformers/all-MiniLM-L6-v2, label: MiniLM}
    scorer: knn

  - {<<: *first, dataset: &others [banking, stackoverflow], known_ratio: &ratios [0.25, 0.75]}
  - {<<: *second, dataset: *others, known_ratio: *ratios}
  - {<<: *third, dataset: *others, known_ratio: *ratios}
  - {<<: *fourth, dataset: *others, known_ratio: *ratios}

tables:
  - note: Every encoder is frozen under a trained projection. A loss is named with its learning rate.
    part: validation
    metrics: auroc
