# The form of the leaderboard's sum, by all-class F1 on validation. It adds the standardised scores of
# the two best rows, which come from different models. These are the ways to have both in one.
name: sum_search
title: The form of the sum of NNGuide and relative Mahalanobis
seeds: [0]

cells:
  - <<: &settings
      dataset: [banking, clinc_oos, stackoverflow]
      known_ratio: [0.25, 0.5, 0.75]
      out_of_scope: keep
      threshold: by_intents
      scorer: &sum
        name: sum
        label: sum
        of:
          - &guided {name: nnguide, k: 5, confidence: max_logit, weighted: false}
          - {name: relative_mahalanobis, dense_only: true}
    encoder:
      name: joined
      label: MPNet + characters
      of:
        - &mpnet {name: transformer, model: sentence-transformers/all-mpnet-base-v2, pooling: auto, trainable_layers: 0}
        - char_tfidf
    loss: logistic
    scorer:
      - *sum
      - {name: sum, label: sum with a ridge, of: [*guided, {name: relative_mahalanobis, dense_only: true, ridge: 1}]}
  - <<: *settings
    encoder: {name: joined, of: [&relu {<<: *mpnet, dense: relu}, char_tfidf], label: ReLU + characters}
    loss: &then_logistic
      stages: [{name: ce, lr: 0.001, epochs: 20, patience: 3, batch_size: 128, label: ce}, logistic]
  - <<: *settings
    encoder: {name: joined, of: [*relu, *mpnet, char_tfidf], label: ReLU + MPNet + characters}
    loss: *then_logistic

tables:
  - note: ReLU is a trained layer on frozen MPNet.
    row_notes:
      text: The idea of the sum comes from these settings' test rows.
      cells: {scorer: sum}
    part: validation
    rows: [encoder, scorer]
    ranked: true
    metrics: [all_f1]
