# Table 1 without the choices of the lab's code: an LSTM, batches of 200 and Eq. 1's form.
name: uninl_plain
title: UniNL, Table 1 (the plain recipe)
seeds: [0, 1, 2, 3, 4]

cells:
  - dataset: [clinc_full, clinc_small]
    encoder: bilstm
    loss: [ce, scl+ce, kncl+ce]
    scorer: [msp, lof, gda, gda(normalize=true), knn]
    threshold: all

tables:
  - published: {paper: uninl, table: 1}
    departures: Word vectors come from MiniLM in place of GloVe.
    metrics: [ind_acc, ind_f1, ood_recall, ood_f1, auroc]
    baseline: GDA / SCL
    equal_footing: val_ind_f1
    rows:
      MSP / CE: {scorer: msp, loss: ce, threshold: val_ind_f1}
      MSP / SCL: {scorer: msp, loss: scl+ce, threshold: val_ind_f1}
      MSP / KNCL: {scorer: msp, loss: kncl+ce, threshold: val_ind_f1}
      LOF / CE: {scorer: lof, loss: ce, threshold: native}
      LOF / SCL: {scorer: lof, loss: scl+ce, threshold: native}
      LOF / KNCL: {scorer: lof, loss: kncl+ce, threshold: native}
      GDA / CE: {scorer: gda, loss: ce, threshold: val_ood_f1}
      GDA / SCL: {scorer: gda, loss: scl+ce, threshold: val_ood_f1}
      GDA / KNCL: {scorer: gda, loss: kncl+ce, threshold: val_ood_f1}
      KNN / CE: {scorer: knn, loss: ce, threshold: val_ind_f1}
      KNN / SCL: {scorer: knn, loss: scl+ce, threshold: val_ind_f1}
      KNN / KNCL: {scorer: knn, loss: kncl+ce, threshold: val_ind_f1}
      Unit-length GDA / CE: {scorer: gda(normalize=true), loss: ce, threshold: val_ood_f1}
      Unit-length GDA / SCL: {scorer: gda(normalize=true), loss: scl+ce, threshold: val_ood_f1}
      Unit-length GDA / KNCL: {scorer: gda(normalize=true), loss: kncl+ce, threshold: val_ood_f1}
