# The stages are those of clinc_full.yaml, so the two suites share three of these five trainings.
name: uninl_strategies
title: UniNL, Table 5 (training strategies)
seeds: [0, 1, 2]

cells:
  - dataset: clinc_full
    encoder: {name: bilstm, cell: gru, punctuation: true, label: bilstm}
    loss:
      - &kncl {name: kncl, label: kncl, batch_size: 50, weight_decay: 1.0e-4, clip: 0.25, form: lab}
      - &ce
        name: ce
        label: ce
        batch_size: 50
        weight_decay: 1.0e-4
        clip: 0.25
        reduction: sum
        best_epoch: f1
      - stages: [*ce, {<<: *kncl, optimiser: carried}]
      # Both losses are means here: a summed cross-entropy would weigh fifty times as much.
      - name: multitask
        label: multitask
        losses: [ce, kncl(form=lab)]
        epochs: 100
        batch_size: 50
        weight_decay: 1.0e-4
        clip: 0.25
        best_epoch: f1
      - stages: [*kncl, {<<: *ce, optimiser: carried}]
    scorer: [knn, lof, gda]
    threshold: all

tables:
  - published: {paper: uninl, table: 5}
    departures: >-
      The encoder is a GRU, on word vectors from MiniLM in place of GloVe. The multitask stage runs
      for 100 epochs, with equal weights on the two losses' means.
    note: With KNCL alone there is no classifier, so an accepted row takes the nearest centroid's class.
    where: {scorer: knn, threshold: val_ind_f1}
    baseline: only CE
    rows:
      only KNCL: {loss: kncl}
      only CE: {loss: ce}
      CE+KNCL: {loss: ce+kncl}
      multitask: {loss: multitask}
      KNCL+CE: {loss: kncl+ce}
