# Both papers set themselves against methods that train on OOD rows. This one trains on CLINC-Full's
# 100 out-of-scope training rows, with its paper's weight. Both rows share one schedule, untuned.
name: outlier_exposure
title: Outlier exposure on CLINC-Full
seeds: [0, 1, 2, 3, 4]

cells:
  dataset: clinc_full
  encoder: {name: transformer, model: auto, pooling: auto, trainable_layers: 0, dense: relu, label: MiniLM + ReLU}
  loss:
    - &ce {name: ce, lr: 0.003, epochs: 20, patience: 3, batch_size: 128, label: ce}
    - {<<: *ce, name: outlier_exposure, label: outlier exposure}
  scorer: [msp, energy, knn]

tables:
  - rows: [loss, scorer]
    metrics: [ind_acc, ood_recall, ood_f1, auroc]
    baseline: ce / energy
