# Table 2's two contrastive rows under the recipe of clinc_full.yaml, beside the plain recipe's.
# The encoder's label names the recipe, so `--only encoder=settled` picks one.
name: uninl_bert_recipe
title: UniNL's two recipes on BERT's top block
seeds: [0, 1, 2, 3, 4]

cells:
  - &plain
    dataset: clinc_full
    encoder: &bert {name: transformer, model: google-bert/bert-base-uncased, trainable_layers: 1, label: plain}
    loss:
      - stages: [{name: scl, epochs: 20, batch_size: 200}, ce]
      - stages: [{name: kncl, epochs: 20, batch_size: 200}, ce]
    scorer: [gda, knn]
    threshold: [val_ind_f1, val_ood_f1]
  - {<<: *plain, dataset: [banking, stackoverflow], known_ratio: [0.25, 0.75]}

  - &settled
    dataset: clinc_full
    encoder: {<<: *bert, label: settled}
    loss:
      - stages:
          - &scl {name: scl, label: scl, epochs: 20, batch_size: 50, weight_decay: 1.0e-4, clip: 0.25, form: lab}
          - &then_ce
            name: ce
            label: ce
            batch_size: 50
            weight_decay: 1.0e-4
            clip: 0.25
            reduction: sum
            best_epoch: f1
            optimiser: carried
      - stages: [{<<: *scl, name: kncl, label: kncl}, *then_ce]
    scorer: [msp, energy, adb, lof(distance=cosine), gda, gda(normalize=true), knn,
             {name: gda, input: probabilities, ridge: 0, label: lab gda}]
    threshold: all
  - {<<: *settled, dataset: [banking, stackoverflow], known_ratio: [0.25, 0.75]}

tables:
  - name: uninl_bert_recipe
    title: UniNL, Table 2 (SCL and UniNL under both recipes)
    note: >-
      Only BERT's top block trains, with 20 contrastive epochs. Under the settled recipe, SCL's GDA
      reads the softmax, as in the lab's code.
    metrics: [ind_f1, ood_f1, auroc]
    baseline: Plain UniNL
    rows:
      Plain SCL: {encoder: plain, loss: scl+ce, scorer: gda, threshold: val_ood_f1}
      Settled SCL: {encoder: settled, loss: scl+ce, scorer: lab gda, threshold: val_ood_f1}
      Settled SCL, feature GDA: {encoder: settled, loss: scl+ce, scorer: gda, threshold: val_ood_f1}
      Plain UniNL: {encoder: plain, loss: kncl+ce, scorer: knn, threshold: val_ind_f1}
      Settled UniNL: {encoder: settled, loss: kncl+ce, scorer: knn, threshold: val_ind_f1}
