# The three sets of Zhang et al. (2022). Near rows are other intents of the same domain, and far
# rows are CLINC's out-of-scope ones. Each trained model is measured on both.
name: near_and_far
title: Near and far out-of-domain rows, on frozen MiniLM
seeds: [0]

cells:
  - <<: &settings
      dataset: [banking_oos, clinc_banking, clinc_credit_cards]
    encoder: &minilm {name: transformer, model: auto, pooling: auto, trainable_layers: 0, label: MiniLM}
    loss: logistic
    scorer: [msp, energy, max_logit, vim, gda, relative_mahalanobis, knn, lof, nnguide]
  - <<: *settings
    encoder: {name: joined, of: [*minilm, char_tfidf], tidy: true, label: MiniLM + characters}
    loss: logistic
    scorer: {name: nnguide, k: 3, confidence: max_logit, weighted: false, approximate_above: 20000, label: nnguide}

tables:
  - note: >-
      Nothing in these trainings is random, so one seed is all. MiniLM + characters is the default
      detector. Its k was chosen with these sets' validation rows.
    rows: [encoder, scorer]
    metrics: [auroc@near, auroc@far]
    ranked: true
    baseline: MiniLM / msp
