# The recipes of `export`. With no suite named it takes the first that suits the data, and `export
# detector` compares them. `model: auto` is MiniLM: the English one, or else the multilingual one.
name: detector
title: The default detector's candidates
seeds: [0, 1, 2]
calibration: cross

cells:
  - dataset: demo
    encoder:
      name: joined
      label: MiniLM + characters
      tidy: true
      of:
        - &minilm
          name: transformer
          model: auto
          pooling: auto
          trainable_layers: 0
        - char_tfidf
    loss: logistic
    scorer:
      - &guided
        {name: nnguide, k: 3, confidence: max_logit, weighted: false, approximate_above: 20000, label: nnguide}
      # For one or two intents.
      - &nearest {name: knn, k: 3, approximate_above: 20000, label: knn}

  # It stores no words.
  - dataset: demo
    encoder: &projection {<<: *minilm, projection: true, tidy: true, label: MiniLM + projection}
    loss: &scl {name: scl, epochs: 6, lr: 0.001, batch_size: 256, adversarial: 0, label: scl}
    scorer: {name: knn, approximate_above: 20000, label: knn}

  # A trained projection is better where the out-of-domain queries lie near the intents.
  - dataset: demo
    encoder: {name: joined, of: [*projection, char_tfidf], label: MiniLM + projection + characters}
    loss: {stages: [*scl, logistic]}
    scorer: *guided

  # It needs no model, and reads any script.
  - dataset: demo
    encoder: {name: char_tfidf, tidy: true, label: Characters}
    loss: logistic
    scorer: [*guided, *nearest]

tables:
  - rows: [encoder, loss, scorer]
    metrics: [ind_acc, false_rejects, ood_recall, mcc, auroc]
