# Whether the default detector's one recipe serves large data too, beside the same with a trained
# projection. A gain of over a point of validation AUROC would have the row count choose.
name: large_data
title: The default recipe on large data
seeds: [0, 1, 2]

cells:
  - &default
    dataset: clinc_full
    encoder:
      name: joined
      label: MiniLM + characters
      of:
        - &minilm
          name: transformer
          model: sentence-transformers/all-MiniLM-L6-v2
          pooling: auto
          trainable_layers: 0
        - char_tfidf
    loss: logistic
    scorer: {name: nnguide, k: 3, confidence: max_logit, weighted: false, label: nnguide}
  - &projected
    <<: *default
    encoder:
      name: joined
      label: MiniLM + projection + characters
      of: [{<<: *minilm, projection: true}, char_tfidf]
    loss:
      stages: [{name: scl, epochs: 6, lr: 0.001, batch_size: 256, adversarial: 0, label: scl}, logistic]
  - {<<: *default, dataset: banking, known_ratio: 0.75}
  - {<<: *projected, dataset: banking, known_ratio: 0.75}

tables:
  - note: Every training row of the known intents trains.
    part: validation
    rows: [encoder]
    metrics: auroc
    baseline: MiniLM + characters
