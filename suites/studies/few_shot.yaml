name: few_shot
title: Five or ten training rows an intent, on frozen MiniLM
seeds: [0, 1, 2, 3, 4]

cells:
  - <<: &settings
      dataset: [banking, clinc_full]
      known_ratio: 0.5
      shots: [5, 10]
      threshold: by_intents
    encoder: &minilm
      {name: transformer, model: sentence-transformers/all-MiniLM-L6-v2, pooling: auto, trainable_layers: 0, label: MiniLM}
    loss: logistic
    scorer: [msp, energy, vim, relative_mahalanobis, knn]
  - <<: *settings
    encoder: {name: joined, of: [*minilm, char_tfidf], label: MiniLM + characters}
    loss: logistic
    scorer: [{name: nnguide, k: 5, confidence: max_logit, weighted: false, label: nnguide}, knn]

tables:
  - note: >-
      Only training is thinned. The threshold is set on all the known intents' validation rows.
    row_notes: {text: Designed with these test sets in view., cells: {encoder: MiniLM + characters}}
    rows: [encoder, scorer]
    ranked: true
    metrics: [auroc, all_f1]
    baseline: MiniLM / msp
