# Whether the default export keeps its 5% budget: every row trains, and the threshold comes from
# cross-validated scores. A quarter of the intents is held out, to show what the budget buys.
name: budget
title: False rejects under cross-validated calibration
seeds: 5

cells:
  dataset: banking
  shots: [10, 100]
  known_ratio: 0.75
  calibration: cross
  encoder:
    name: joined
    label: MiniLM + characters
    tidy: true
    of:
      - {name: transformer, model: sentence-transformers/all-MiniLM-L6-v2, pooling: auto, trainable_layers: 0}
      - char_tfidf
  loss: logistic
  scorer: {name: nnguide, k: 3, confidence: max_logit, weighted: false, label: nnguide}
  threshold: {name: ind_quantile, balanced: true}

tables:
  - note: The budget is 5%. An intent with fewer rows trains on all that it has.
    rows: [encoder, scorer]
    metrics: [false_rejects, ood_recall]
