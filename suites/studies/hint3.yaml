# The recipes of detector.yaml, trained as the default export trains them, on three real bots whose
# test rows are their real traffic (Arora et al., 2020).
name: hint3
title: HINT3, beside the commercial platforms
seeds: [0, 1, 2]

cells:
  - &bots
    dataset: [sofmattress, curekart, powerplay11]
    calibration: cross
    threshold: [{name: ind_quantile, balanced: true}, test_deciles]
    encoder:
      name: joined
      label: MiniLM + characters
      tidy: true
      of:
        - &minilm
          name: transformer
          model: sentence-transformers/all-MiniLM-L6-v2
          pooling: auto
          trainable_layers: 0
        - char_tfidf
    loss: logistic
    scorer: &guided
      {name: nnguide, k: 3, confidence: max_logit, weighted: false, approximate_above: 20000, label: nnguide}

  - <<: *bots
    encoder: &projection {<<: *minilm, projection: true, tidy: true, label: MiniLM + projection}
    loss: &scl {name: scl, epochs: 6, lr: 0.001, batch_size: 256, adversarial: 0, label: scl}
    scorer: {name: knn, approximate_above: 20000, label: knn}
  - <<: *bots
    encoder: {name: joined, of: [*projection, char_tfidf], label: MiniLM + projection + characters}
    loss: {stages: [*scl, logistic]}
    scorer: *guided

  - <<: *bots
    encoder: {name: char_tfidf, tidy: true, label: Characters}
    loss: logistic
    scorer: *guided

tables:
  - published: {paper: hint3}
    published_rows: true
    note: >-
      Our own threshold is a 5% budget on the training file. Each row that is an upper bound
      has the best MCC of nine cuts on test: our scores' deciles, or a platform's confidence of 0.1
      to 0.9.
    row_notes: &in_view
      text: Designed with these bots' traffic in view, so its figures may be optimistic.
      cells: {calibration: cross}
    metrics: [mcc, ind_acc, ood_recall, false_rejects]
    rows:
      MiniLM + characters: {encoder: MiniLM + characters, threshold: ind_quantile}
      MiniLM + projection: {encoder: MiniLM + projection, threshold: ind_quantile}
      MiniLM + projection + characters: {encoder: MiniLM + projection + characters, threshold: ind_quantile}
      Characters: {encoder: Characters, threshold: ind_quantile}
      MiniLM + characters, best cut: {encoder: MiniLM + characters, threshold: test_deciles}
      MiniLM + projection, best cut: {encoder: MiniLM + projection, threshold: test_deciles}
      MiniLM + projection + characters, best cut: {encoder: MiniLM + projection + characters, threshold: test_deciles}
      Characters, best cut: {encoder: Characters, threshold: test_deciles}

  - name: hint3_budget
    title: What the 5% budget gives on HINT3's traffic
    note: Recall at 5% is what a threshold set on the traffic itself would catch.
    row_notes: *in_view
    where: {threshold: ind_quantile}
    rows: [encoder]
    metrics: [false_rejects, ood_recall, ood_recall_at_5, auroc]
