# The candidates that `export` compares when no suite is named. The first is taken if the data is too
# small to compare them. hybrid_search.yaml chose the settings, on validation rows.
name: detector
title: The default detector's candidates
seeds: [0, 1, 2]
calibration: cross

cells:
  - dataset: demo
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
    scorer: &guided
      {name: nnguide, k: 5, confidence: max_logit, weighted: false, approximate_above: 20000, label: nnguide}

  # A trained projection is better where the out-of-domain queries lie near the intents.
  - dataset: demo
    encoder: &projection {<<: *minilm, projection: true, label: MiniLM + projection}
    loss: &scl {name: scl, epochs: 6, lr: 0.001, batch_size: 256, adversarial: 0, label: scl}
    scorer: {name: knn, approximate_above: 20000, label: knn}
  - dataset: demo
    encoder: {name: joined, of: [*projection, char_tfidf], label: MiniLM + projection + characters}
    loss: {stages: [*scl, logistic]}
    scorer: *guided

  # It reads any script, where MiniLM reads English.
  - dataset: demo
    encoder: {name: char_tfidf, label: Characters}
    loss: logistic
    scorer: *guided

tables:
  - rows: [encoder, loss, scorer]
    metrics: [ind_acc, false_rejects, ood_recall, mcc, auroc]
