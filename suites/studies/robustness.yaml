# What courtesy, typos and letter case cost the default detector, and three
# baselines. Each threshold is set on clean validation rows, and only the test rows are changed.
name: robustness
title: CLINC's test rows, as users might type them
seeds: [0, 1, 2]

cells:
  - <<: &settings
      dataset: clinc_small
      shots: 10
      perturbation: [none, courtesy, typos, case]
    encoder:
      name: joined
      label: Default
      tidy: true
      of: &members
        - &minilm {name: transformer, model: auto, pooling: auto, trainable_layers: 0, label: MiniLM}
        - char_tfidf
    loss: logistic
    scorer: &guided
      {name: nnguide, k: 3, confidence: max_logit, weighted: false, approximate_above: 20000, label: nnguide}
  - <<: *settings
    encoder: {name: joined, of: *members, label: Default without tidying}
    loss: logistic
    scorer: *guided
  - {<<: *settings, encoder: *minilm, loss: logistic, scorer: msp}
  - {<<: *settings, encoder: {name: char_tfidf, label: Characters}, loss: logistic, scorer: msp}

tables:
  - note: >-
      The budget is 5% on clean rows. The greetings and sign-offs are model-written, as are the
      default's own lists, which hold most of them: real courtesy is more varied.
    rows: [encoder, scorer]
    metrics: [ind_acc, false_rejects, ood_recall]
    baseline: Default / nnguide
