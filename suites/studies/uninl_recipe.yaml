# Which of the lab's choices matter. Each variant is the lab's recipe with one choice put back to
# the plain recipe's. The encoder's label names the variant, so `--only encoder=LSTM` picks one.
# The lab's recipe has `form: lab` here, as in Table 1, and not that code's `nt_xent`.
name: uninl_recipe
title: UniNL's recipe, one choice at a time
seeds: [0, 1, 2]

cells:
  - &lab
    dataset: clinc_small
    encoder: &gru {name: bilstm, cell: gru, punctuation: true, label: The lab's}
    loss:
      - &ce
        name: ce
        label: ce
        epochs: 20
        batch_size: 50
        weight_decay: 1.0e-4
        clip: 0.25
        reduction: sum
        best_epoch: f1
      - stages:
          - &kncl
            name: kncl
            label: kncl
            epochs: 20
            batch_size: 50
            weight_decay: 1.0e-4
            clip: 0.25
            form: lab
          - &then_ce {<<: *ce, optimiser: carried}
    scorer: [knn, gda, "gda(input=probabilities,ridge=0)"]
    threshold: [val_ind_f1, val_ood_f1]

  - <<: *lab
    encoder: {<<: *gru, cell: lstm, label: LSTM}

  - <<: *lab
    encoder: {<<: *gru, label: Eq. 1's form}
    loss: {stages: [{<<: *kncl, form: paper}, *then_ce]}

  - <<: *lab
    encoder: {<<: *gru, label: Batch 200}
    loss:
      - {<<: *ce, batch_size: 200}
      - stages: [{<<: *kncl, batch_size: 200}, {<<: *then_ce, batch_size: 200}]

  - <<: *lab
    encoder: {<<: *gru, label: 100 and 10 epochs}
    loss:
      - {<<: *ce, epochs: 10}
      - stages: [{<<: *kncl, epochs: 100}, {<<: *then_ce, epochs: 10}]

  - <<: *lab
    encoder: {<<: *gru, label: A new Adam a stage}
    loss: {stages: [*kncl, *ce]}

  - <<: *lab
    encoder: {<<: *gru, label: Mean cross-entropy}
    loss:
      - {<<: *ce, reduction: mean}
      - stages: [*kncl, {<<: *then_ce, reduction: mean}]

  - <<: *lab
    encoder: {<<: *gru, label: No weight decay}
    loss:
      - {<<: *ce, weight_decay: 0}
      - stages: [{<<: *kncl, weight_decay: 0}, {<<: *then_ce, weight_decay: 0}]

  - <<: *lab
    encoder: {<<: *gru, label: No clipping}
    loss:
      - {<<: *ce, clip: null}
      - stages: [{<<: *kncl, clip: null}, {<<: *then_ce, clip: null}]

  - <<: *lab
    encoder: {<<: *gru, label: The last epoch}
    loss:
      - {<<: *ce, best_epoch: null}
      - stages: [*kncl, {<<: *then_ce, best_epoch: null}]

  - <<: *lab
    encoder: {<<: *gru, punctuation: false, label: No punctuation}

  - <<: *lab
    encoder: {name: bilstm, label: The plain recipe}
    loss: [ce, kncl+ce]
    scorer: [knn, gda]

tables:
  - name: uninl_recipe_validation
    title: UniNL's recipe, one choice at a time (KNN, validation)
    note: >-
      The cell and the loss's form are chosen here, by mean AUROC. A choice that does not touch CE
      alone has no figure there.
    part: validation
    where: {scorer: knn, threshold: val_ind_f1}
    rows: encoder
    columns: loss
    metrics: [auroc, ind_f1]
  - name: uninl_recipe
    title: UniNL's recipe, one choice at a time (KNN)
    where: {scorer: knn, threshold: val_ind_f1}
    rows: encoder
    columns: loss
    metrics: [ood_recall_at_5, auroc]
  - name: uninl_recipe_gda
    title: What GDA reads, under the lab's recipe
    where: {encoder: The lab's, threshold: val_ood_f1}
    rows:
      The features: {scorer: gda}
      The softmax: {scorer: gda(input=probabilities)}
    columns: loss
    metrics: [ood_f1, auroc]
