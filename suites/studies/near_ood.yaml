name: near_ood
title: Intents held out inside one of CLINC's domains, on frozen MiniLM
seeds: [0, 1, 2, 3, 4]

cells:
  - <<: &settings
      dataset: clinc_full
      domain: [banking, credit_cards, travel]
      known_ratio: 0.5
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
      Eight of a domain's 15 intents are known, and the other seven are all that is out of domain.
    row_notes: {text: Designed with CLINC's test set in view., cells: {encoder: MiniLM + characters}}
    rows: [encoder, scorer]
    ranked: true
    metrics: [auroc, all_f1]
    baseline: MiniLM / msp
