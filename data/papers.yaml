# What the two papers claim and count, and which suites answer them. Their result tables
# are in published.csv. A claim's pairs name rows of its table: each beats those listed.
# Its `finding` is shown only while the reference's records give its `outcomes`: a word for each run,
# and in it + (holds), - (reversed) or ? (unclear) for each view.
claims:
  - paper: uninl
    table: 1
    text: KNCL beats CE and SCL
    finding: >-
      It holds only in AUROC, and not with the lab's loss or a tuned CE: a tuned or plain CE is ahead
      in recall at 5%, and against a tuned one the threshold rule sets the sign in OOD F1.
    outcomes: "????+ ????+ ???-+ ????? ?-+-?"
    pairs: &kncl_pairs
      MSP / KNCL: [MSP / CE, MSP / SCL]
      LOF / KNCL: [LOF / CE, LOF / SCL]
      GDA / KNCL: [GDA / CE, GDA / SCL]
      KNN / KNCL: [KNN / CE, KNN / SCL]
  - paper: uninl
    table: 1
    text: KNN beats the other scorers
    finding: >-
      KNN leads in recall at 5% and in AUROC in every run, but its lead in OOD F1 depends on the
      threshold rule and on what GDA reads.
    outcomes: "?+?++ +++++ ??+++ ?+?++ ??+++"
    pairs:
      KNN / CE: [MSP / CE, LOF / CE, GDA / CE]
      KNN / SCL: [MSP / SCL, LOF / SCL, GDA / SCL]
      KNN / KNCL: [MSP / KNCL, LOF / KNCL, GDA / KNCL]
  - paper: uninl
    table: 1
    text: IND accuracy does not suffer
    finding: >-
      With KNN, a drop of one point is ruled out in the main run but not when CE is tuned, and under
      the plain recipe or the lab's loss it depends on the threshold rule.
    outcomes: "++ ?+ ?+ ??"
    metric: ind_acc
    needed: -1
    pairs:
      KNN / KNCL: [KNN / CE, KNN / SCL]
  - paper: uninl
    table: 5
    text: KNCL then CE is the best strategy
    finding: >-
      It holds under no reading: another strategy is ahead in recall at 5%, and in OOD F1 under
      either threshold rule.
    outcomes: "---?"
    pairs:
      KNCL+CE: [only KNCL, only CE, CE+KNCL, multitask]
  - paper: uninl
    table: 2
    text: UniNL beats the BERT baselines
    finding: >-
      It holds under no reading: at the paper's thresholds UniNL leads the paper's runners-up, but
      on average our strongest baseline is always within noise.
    outcomes: "????? ?????"
    pairs:
      UniNL: [SCL, Energy, ADB, KNN-CL]
  - paper: gda
    table: 2
    text: GDA beats every baseline
    finding: >-
      GDA's OOD F1 leads only when it alone may see OOD rows, and its AUROC only under Eq. 1: when
      every row takes GDA's rule, the main run has MSP ahead.
    outcomes: "+?-?- +???+ +???? ???? ??-?"
    pairs:
      GDA+Mahalanobis distance: &baselines [MSP, DOC, DOC(softmax), LOF(softmax), LOF(LMCL)]
  - paper: gda
    table: 2
    text: Mahalanobis beats Euclidean
    finding: >-
      It holds by under a point, in AUROC and at the main run's own thresholds, but not on ATIS's
      other class draws, and never in recall at 5%, where one draw reverses it.
    outcomes: "+??+ ???+ ??? ?-?"
    pairs:
      GDA+Mahalanobis distance: GDA+Euclidean distance
  - paper: gda
    table: 3
    text: GDA beats N+1 overall
    finding: >-
      It holds under no reading: GDA is far behind in recall at 5% and in AUROC, and in F1 it is
      behind under cross-entropy and ahead under the authors' loss, at 2,000 rows within noise.
    outcomes: "----- ??--"
    metric: all_f1
    pairs:
      GDA+Mahalanobis distance: [N+1 classification(2000), N+1 classification(4000)]

speed_claim:
  text: "UniNL: KNN is 14 times faster than GDA"
  suite: timing
  fast: KNN
  rivals: {GDA: the lab's loop for GDA, "GDA, vectorised": a vectorised GDA}
  factor: 14

# A table's `reruns` are listed by one rule, whatever they give. A stored study is one if it takes
# the paper's text or its authors' code where our main run takes something else, or tunes the
# baseline. Sweeps and ablations are not: uninl_recipe, uninl_k, gda_data_size, and Eq. 1 as the
# only change in one setting. Nor is the control on random vectors.
# Every claim on a table is read in every rerun that changes one of its rows.
tables:
  - paper: uninl
    table: 1
    suites: [clinc_full, clinc_small]
    headline:
      name: uninl_table1
      title: "UniNL's Table 1: scorers and losses on a recurrent encoder"
      corner: Detection / training
      marks: *kncl_pairs
      rivals: both CE and SCL under the same scorer
    reruns:
      - text: GDA on features
        suites: [clinc_full, clinc_small]
        rows:
          GDA / CE: Feature GDA / CE
          GDA / SCL: Feature GDA / SCL
          GDA / KNCL: Feature GDA / KNCL
      - {text: the plain recipe, suites: uninl_plain}
      - &labs_loss {text: the lab's loss, suites: uninl_doubts, where: {encoder: The lab's loss}}
      - {text: tuned CE, suites: uninl_control}
  - paper: uninl
    table: 2
    suites: uninl_bert
    headline:
      name: uninl_table2
      title: "UniNL's Table 2: against other methods on BERT"
      corner: Model
      marks: {UniNL: [SCL, Energy, ADB, KNN-CL]}
      rivals: all four other models
    reruns:
      - {text: GDA on features, suites: uninl_bert, rows: {SCL: Feature GDA / SCL}}
  - paper: gda
    table: 2
    suites: gda_table2
    headline:
      name: gda_table2_paper
      title: "The GDA paper's Table 2: OOD F1 by the share of known intents"
      marks:
        GDA+Euclidean distance: *baselines
        GDA+Mahalanobis distance: *baselines
      rivals: all five baselines
    reruns:
      - text: Eq. 1
        suites: gda_equation
        rows:
          LOF(LMCL): LOF / the text
          GDA+Euclidean distance: Euclidean / the text
          GDA+Mahalanobis distance: Mahalanobis / the text
      - &margin_msp {text: MSP on the margin model, suites: gda_equation, rows: {MSP: MSP / the code}}
      - {text: ATIS's commonest classes, suites: atis_frequent}
      - {text: ATIS's weighted draw, suites: atis_draws, where: {class_draw: weighted}}
  - paper: uninl
    table: 4
    suites: timing
    headline: {name: uninl_table4, title: "UniNL's Table 4: seconds to train and to score"}
  - {paper: uninl, table: 5, suites: uninl_strategies}
  - paper: gda
    table: 3
    suites: gda_supervised
    reruns:
      - &margin_n_plus_one
        text: the authors' loss for N+1
        suites: gda_n_plus_one
        rows:
          N+1 classification(2000): N+1 classification(2000)
          N+1 classification(4000): N+1 classification(4000)

# What may explain a gap. A cause has a source in a paper or in its authors' code, and uses neither
# a published figure nor test labels. It is tried on every figure whose cell it changes.
causes:
  - text: "The threshold: the best IND F1 on validation, which is the rule that UniNL states"
    tables: [{paper: uninl, table: 1}, {paper: uninl, table: 2}]
    suites: [clinc_full, clinc_small, uninl_bert]
    rule: val_ind_f1
  - <<: *margin_msp
    text: "The model: the GDA paper's code takes MSP from its margin model"
    tables: {paper: gda, table: 2}
    datasets: [clinc_full, clinc_imbalanced] # its MSP figures on the other two are Lin and Xu's
  - text: "The class draw: ATIS's baselines are Lin and Xu's, whose code keeps the commonest classes"
    tables: {paper: gda, table: 2}
    suites: atis_frequent
    rows:
      MSP: MSP
      DOC: DOC
      DOC(softmax): DOC(softmax)
      LOF(softmax): LOF(softmax)
      LOF(LMCL): LOF(LMCL)
  - <<: *margin_n_plus_one
    text: "The loss: N+1 on the authors' margin model, the only one in their code"
    tables: {paper: gda, table: 3}
  - <<: *labs_loss
    text: "The loss: SCL and KNCL in the form that the code of UniNL's lab has"
    tables: {paper: uninl, table: 1}

nearer_suites: {uninl_bert: uninl_bert_full}

runs_in_words: >-
  Recall at 5% is OOD recall at 5% false rejects. The plain recipe is UniNL's text alone, without the
  choices that we take from its lab's earlier code. Tuned CE tunes the cross-entropy stage of both CE
  and KNCL, on CLINC-Full. Eq. 1 is the margin loss that the GDA paper prints, where its authors' code
  computes another.

terms:
  - A threshold rule says where a score rejects a row. native is the method's own.
  - A table on equal footing gives all its rows one threshold rule, where the paper gives each its own.

data:
  - paper: uninl
    table: 3
    with_out_of_scope: true
    counts:
      clinc_full: {mean_length: 9, intents: 150, train: 15100, validation: 3100, test: 5500}
      clinc_small: {mean_length: 9, intents: 150, train: 7600, validation: 3100, test: 5500}
      banking: {mean_length: 12, intents: 77, train: 9003, validation: 1000, test: 3080}
      stackoverflow: {mean_length: 10, intents: 20, train: 12000, validation: 2000, test: 6000}
  - paper: gda
    table: 1
    with_out_of_scope: false
    counts:
      snips: {vocabulary: 11241, mean_length: 9, intents: 7, train: 13084, validation: 700, test: 700}
      atis: {vocabulary: 938, mean_length: 11, intents: 18, train: 4978, validation: 500, test: 893}
      clinc_full: {vocabulary: 6240, mean_length: 9, intents: 150, train: 15000, validation: 3000, test: 4500}
      clinc_imbalanced: {vocabulary: 5725, mean_length: 9, intents: 150, train: 10525, validation: 3000, test: 4500}
