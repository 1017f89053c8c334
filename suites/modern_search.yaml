# The recipes from which modern.yaml takes its own: the best mean validation AUROC.
name: modern_search
title: The search for the modern recipe
seeds: [0]

cells:
  - &clinc
    dataset: clinc_full
    encoder: &mpnet
      name: transformer
      label: MPNet + projection
      model: sentence-transformers/all-mpnet-base-v2
      pooling: mean
      trainable_layers: 0
      normalize: true
      projection: true
    loss: {name: lmcl, scale: 20, margin: 0.2, epochs: 6, lr: 0.001, patience: null, label: LMCL}
    scorer: [energy, knn, gda, "sum(of=[energy,knn])"]
    threshold: val_ind_f1
  - &held_out
    <<: *clinc
    dataset: [banking, stackoverflow]
    known_ratio: [0.25, 0.75]

tables:
  - part: validation
    metrics: auroc
