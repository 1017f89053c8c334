# A small, fast version of modern.yaml, beside the usual fallbacks. With --data it runs on your own
# intents. It downloads one model: 90 MB for English, and a multilingual one of 480 MB otherwise.
name: quickstart
title: Quickstart
seeds: [0, 1, 2, 3, 4]

cells:
  - dataset: demo
    encoder: tfidf
    scorer: knn

  - dataset: demo
    encoder: &minilm
      name: transformer
      label: MiniLM
      model: auto
      pooling: mean
      trainable_layers: 0
      normalize: true
    scorer: [knn, {name: gda, distance: euclidean, label: centroid}]

  # A linear classifier's confidence: what most assistants fall back on.
  - dataset: demo
    encoder: *minilm
    loss: {name: ce, epochs: 20, lr: 0.03, label: ce}
    scorer: [msp, energy]

  - dataset: demo
    encoder: {<<: *minilm, projection: true, label: MiniLM + projection}
    loss: {name: scl, epochs: 6, lr: 0.001, batch_size: 256, adversarial: 0, label: scl}
    scorer: knn

tables:
  - metrics: [ind_acc, false_rejects, ood_recall, ood_f1, auroc]
