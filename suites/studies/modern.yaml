# The projection is the best of modern_search.yaml, and the hybrid the best of hybrid_search.yaml on
# CLINC, both by validation AUROC. Neither trains on an OOD row.
name: modern
title: Beyond the papers, on the settings of UniNL's Table 2
seeds: [0, 1, 2, 3, 4]

cells:
  - &recipe
    dataset: clinc_full
    encoder:
      <<: &mpnet
        name: transformer
        label: MPNet
        model: sentence-transformers/all-mpnet-base-v2
        pooling: mean
        trainable_layers: 0
        normalize: true
      projection: true
      label: MPNet + projection
    loss: {name: scl, epochs: 6, lr: 0.001, batch_size: 256, adversarial: 0}
    scorer: knn
    threshold: all
  - &baselines
    dataset: clinc_full
    encoder: [tfidf, {<<: *mpnet, model: sentence-transformers/all-MiniLM-L6-v2, label: MiniLM}, *mpnet]
    scorer: [knn, gda(distance=euclidean)]
    threshold: all

  - {<<: *recipe, dataset: &others [banking, stackoverflow], known_ratio: &ratios [0.25, 0.75]}
  - {<<: *baselines, dataset: *others, known_ratio: *ratios}
  - dataset: clinc_full
    encoder:
      name: joined
      label: MPNet + characters
      of:
        - {name: transformer, model: sentence-transformers/all-mpnet-base-v2, pooling: auto, trainable_layers: 0}
        - char_tfidf
    loss: logistic
    scorer: energy
    threshold: all

tables:
  - row_notes: &row_notes
      - text: >-
          Its encoder had more pretraining than BERT, on pairs that include Stack Exchange titles,
          which favours it on StackOverflow.
        cells:
          - {encoder: MiniLM}
          - {encoder: MPNet}
          - &projection {encoder: MPNet + projection}
          - &hybrid {encoder: MPNet + characters}
      - text: Chosen on the validation rows of seed 0.
        cells: [*projection, *hybrid]
      - text: From a shortlist that was made with these test sets in view.
        cells: *hybrid
    where: {threshold: val_ind_f1}
    metrics: [ind_f1, ood_f1, auroc]
    baseline: &baselines_shown [TF-IDF / KNN, Frozen MiniLM / KNN, Frozen MPNet / KNN, Frozen MPNet / Euclidean GDA]
    rows: &rows
      TF-IDF / KNN: {encoder: tfidf, scorer: knn}
      Frozen MiniLM / KNN: {encoder: MiniLM, scorer: knn}
      Frozen MPNet / KNN: {encoder: MPNet, scorer: knn}
      Frozen MPNet / Euclidean GDA: {encoder: MPNet, scorer: gda}
      MPNet + projection / SCL / KNN: {encoder: MPNet + projection, scorer: knn}
      MPNet + characters / logistic / energy: {encoder: MPNet + characters}
  - name: modern_budget
    title: Beyond the papers, on CLINC-Full at a 5% budget
    note: A seed changes only the order of the hybrid's classes, so its seeds differ by rounding alone.
    row_notes: *row_notes
    where: {dataset: clinc_full, threshold: ind_quantile}
    metrics: [ind_acc, ood_recall, ood_f1, auroc, aupr_ood]
    baseline: *baselines_shown
    rows: *rows
