# The hybrids from which detector.yaml and modern.yaml take theirs, by validation AUROC.
name: hybrid_search
title: The search for a hybrid
seeds: [0]

cells:
  - &small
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
    scorer:
      - energy
      - knn
      - nnguide
      - {name: nnguide, k: 5, confidence: max_logit, weighted: false, label: plain nnguide}
  - &projected
    <<: *small
    encoder:
      name: joined
      label: MiniLM's projection + characters
      of: [{<<: *minilm, projection: true}, char_tfidf]
    loss: &then_logistic
      stages: [&scl {name: scl, epochs: 6, lr: 0.001, batch_size: 256, adversarial: 0, label: scl}, logistic]
  - &alone
    dataset: clinc_full
    encoder: {<<: *minilm, projection: true, label: MiniLM's projection}
    loss: *scl
    scorer: knn
  - {<<: *small, dataset: &others [banking, stackoverflow], known_ratio: 0.75, shots: 30}
  - {<<: *projected, dataset: *others, known_ratio: 0.75, shots: 30}
  - {<<: *alone, dataset: *others, known_ratio: 0.75, shots: 30}

  # Larger ones, for CLINC alone.
  - <<: *small
    encoder:
      name: joined
      label: MPNet + characters
      of: [&mpnet {<<: *minilm, model: sentence-transformers/all-mpnet-base-v2}, char_tfidf]
  - <<: *small
    encoder:
      name: joined
      label: MPNet's projection + MiniLM + characters
      of: [&mpnet_projection {<<: *mpnet, projection: true}, *minilm, char_tfidf]
    loss: *then_logistic
  - <<: *small
    encoder:
      name: joined
      label: MPNet's projection + MPNet + MiniLM + characters
      of: [*mpnet_projection, *mpnet, *minilm, char_tfidf]
    loss: *then_logistic

tables:
  - note: Banking and StackOverflow train on 30 rows an intent, as a young bot does.
    part: validation
    rows: [encoder, scorer]
    metrics: auroc
