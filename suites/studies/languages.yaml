# Whether the language should pick the encoder: the default detector, under
# `model: auto` and with the English model. xSID's 300 validation rows of each language train.
name: languages
title: The default detector in German, Arabic and Chinese
seeds: [0, 1, 2, 3, 4]

cells:
  - &default
    dataset: [xsid_de, xsid_ar, xsid_zh]
    known_ratio: 0.75
    calibration: cross
    encoder:
      name: joined
      label: Multilingual MiniLM + characters
      tidy: true
      of: [&minilm {name: transformer, model: auto, pooling: auto, trainable_layers: 0}, char_tfidf]
    loss: logistic
    scorer: {name: nnguide, k: 3, confidence: max_logit, weighted: false, approximate_above: 20000, label: nnguide}
    threshold: {name: ind_quantile, balanced: true}
  - <<: *default
    encoder:
      name: joined
      label: English MiniLM + characters
      tidy: true
      of: [{<<: *minilm, model: sentence-transformers/all-MiniLM-L6-v2}, char_tfidf]

tables:
  - note: >-
      Each seed holds out 4 of the 15 intents. The budget is 5%. In each language, about 70 of the
      500 test texts also stand among the training rows.
    rows: [encoder]
    metrics: [auroc, ood_recall, false_rejects]
    ranked: true
    baseline: English MiniLM + characters
