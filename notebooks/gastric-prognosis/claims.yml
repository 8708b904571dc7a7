name: Gastric cancer prognosis
doi: 10.1007/s42764-022-00077-y
# The paper's cohorts by accession. Its text gives no sizes, so these are the series' own tumours.
cohorts: {GSE62254: 300, TCGA-STAD: 375, GSE15459: 192, GSE26901: 109, GSE13861: 65}
claims:
  - id: hits-single
    statement: >-
      Genes that differ in ACRG at a single one-year cut, by FDR alone and with a twofold change.
    section: Fig. 1B
    published: {relaxed: 35, strict: 4}
    tolerance: count
    cohorts: [GSE62254]
    evidence: hits
  - id: hits-bi-end
    statement: The same two counts with ends at one and two years.
    section: Fig. 1B
    published: {relaxed: 242, strict: 9}
    tolerance: count
    cohorts: [GSE62254]
    evidence: hits
  - id: poorest-more-hits
    statement: In ACRG, the two ends of survival give more genes of early death than one cut.
    section: Fig. 1B
    published: true
    tolerance: statement
    cohorts: [GSE62254]
    key: true
    evidence: hits
  - id: widening
    statement: Significance tends to grow as the ends move apart.
    section: Fig. S1
    published: true
    tolerance: statement
    cohorts: [GSE62254]
    evidence: widening
  - id: best-more-hits
    statement: For long survival in ACRG, two ends give more significant genes than one cut.
    section: Fig. S2
    published: true
    tolerance: statement
    cohorts: [GSE62254]
    evidence: hits
  - id: others-more-hits
    statement: In each of the other cohorts, two ends give more significant genes than one cut.
    section: Fig. 1C
    published: true
    tolerance: statement
    cohorts: [TCGA-STAD, GSE15459, GSE26901, GSE13861]
    key: true
    evidence: hits
    unlock: The paper's five cohorts with every gene (`DATA=paper`)
  - id: poorest-pathways
    statement: >-
      Single cohorts have Hallmark sets enriched in the poorest group, and few are common to all.
    section: Fig. 2A
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    evidence: overlaps
  - id: strict-shared
    statement: >-
      Few of the genes that pass the strict test for the poorest group are common to the cohorts.
    section: Results
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    evidence: overlaps
  - id: shared-three
    statement: >-
      Genes raised in the poorest group of ACRG, TCGA and GSE15459 alike, at an uncorrected p.
    section: Fig. 2B
    published: 2
    tolerance: count
    cohorts: [GSE62254, TCGA-STAD, GSE15459]
    evidence: overlaps
  - id: shared-four
    statement: The same count when KUCM must agree too.
    section: Fig. 2B
    published: 0
    tolerance: count
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    evidence: overlaps
  - id: best-pathways
    statement: >-
      Single cohorts have Hallmark sets enriched in the best group, and few are common to all.
    section: Fig. 2C
    published: true
    tolerance: statement
    cohorts: [GSE62254, GSE15459, GSE13861, GSE26901]
    evidence: overlaps
  - id: best-shared
    statement: Few of the genes raised in the best group are common to the cohorts.
    section: Fig. 2D
    published: true
    tolerance: statement
    cohorts: [GSE62254, GSE15459, GSE13861, GSE26901]
    evidence: overlaps
  - id: immune-cells
    statement: The cohorts share hardly any prognostic immune cell type.
    section: Discussion
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901, GSE13861]
    untestable: The text shows no data for this and names no method.
    unlock: The paper's method for counting immune cells
  - id: poorest-size
    statement: The number of genes in the signature of the poorest prognosis.
    section: Fig. 3
    published: 12
    tolerance: count
    cohorts: [GSE62254, TCGA-STAD]
    evidence: signatures
  - id: poorest-single-genes
    statement: No gene of the poorest-prognosis signature alone parts survival in every cohort.
    section: Results
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    evidence: poorest-single-genes
  - id: best-size
    statement: The number of genes in the signature of the best prognosis.
    section: Fig. 3
    published: 12
    tolerance: count
    cohorts: [GSE62254, GSE15459]
    evidence: signatures
  - id: best-single-genes
    statement: No gene of the best-prognosis signature alone parts survival in every cohort.
    section: Fig. S3
    published: true
    tolerance: statement
    cohorts: [GSE62254, GSE15459, GSE13861, GSE26901]
    evidence: best-single-genes
  - id: poorest-split-acrg
    statement: >-
      A median split of the poorest-prognosis Cox score parts survival in ACRG (p < 0.0001).
    section: Fig. 4A
    published: {significant: true, direction: high risk dies sooner}
    tolerance: test
    cohorts: [GSE62254, TCGA-STAD]
    evidence: poorest-splits
  - id: poorest-split-gse
    statement: A median split of the poorest-prognosis Cox score parts survival in GSE15459.
    section: Fig. 4A
    published: {p: 0.004, direction: high risk dies sooner}
    tolerance: test
    cohorts: [GSE62254, TCGA-STAD, GSE15459]
    evidence: poorest-splits
  - id: poorest-split-kucm
    statement: A median split of the poorest-prognosis Cox score parts survival in KUCM.
    section: Fig. 4A
    published: {p: 0.0056, direction: high risk dies sooner}
    tolerance: test
    cohorts: [GSE62254, TCGA-STAD, GSE26901]
    evidence: poorest-splits
  - id: poorest-split-tcga
    statement: A median split of the poorest-prognosis Cox score does not part survival in TCGA.
    section: Fig. 4A
    published: {p: 0.72}
    tolerance: test
    cohorts: [GSE62254, TCGA-STAD]
    evidence: poorest-splits
  - id: best-split-acrg
    statement: A median split of the best-prognosis Cox score parts survival in ACRG (p < 0.0001).
    section: Fig. 4B
    published: {significant: true, direction: high risk dies sooner}
    tolerance: test
    cohorts: [GSE62254, GSE15459]
    evidence: best-splits
  - id: best-split-gse
    statement: >-
      A median split of the best-prognosis Cox score parts survival in GSE15459 (p < 0.0001).
    section: Fig. 4B
    published: {significant: true, direction: high risk dies sooner}
    tolerance: test
    cohorts: [GSE62254, GSE15459]
    evidence: best-splits
  - id: best-split-yush
    statement: A median split of the best-prognosis Cox score parts survival in YUSH.
    section: Fig. 4B
    published: {p: 0.0016, direction: high risk dies sooner}
    tolerance: test
    cohorts: [GSE62254, GSE15459, GSE13861]
    evidence: best-splits
  - id: best-split-kucm
    statement: A median split of the best-prognosis Cox score parts survival in KUCM.
    section: Fig. 4B
    published: {p: 0.0053, direction: high risk dies sooner}
    tolerance: test
    cohorts: [GSE62254, GSE15459, GSE26901]
    evidence: best-splits
  - id: yush-genes
    statement: The YUSH array lacks some genes of the poorest-prognosis signature.
    section: Results
    published: true
    tolerance: statement
    cohorts: [GSE13861]
    untestable: The text does not list the genes of the signature.
    evidence: poorest-single-genes
    unlock: The paper's poorest-prognosis genes as `panel`, with GSE13861 whole
  - id: tcga-follow-up
    statement: The number of TCGA patients followed for over five years.
    section: Results
    published: 0
    tolerance: count
    cohorts: [TCGA-STAD]
    untestable: This depends on the release of the clinical data, which the text does not name.
    evidence: ends
    unlock: The release of TCGA's clinical data that the paper used
  - id: references-stable
    statement: >-
      B2M, EEF1A1 and RPS19 are among the most stable genes across stomach cells and their types.
    section: Results
    published: true
    tolerance: statement
    cohorts: []
    evidence: references
    unlock: Single cells of the stomach, given as `cell_cohorts`
  - id: references-measured
    statement: Every cohort measures the three reference genes.
    section: Results
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901, GSE13861]
    evidence: references
  - id: poorest-normalised-split
    statement: pCox, 12 genes of early death, parts survival in each array cohort.
    section: Fig. S4
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    key: true
    evidence: poorest-splits
  - id: best-normalised-split
    statement: bCox, 12 genes of long survival, parts survival in each array cohort.
    section: Fig. S4
    published: true
    tolerance: statement
    cohorts: [GSE62254, GSE15459, GSE13861, GSE26901]
    key: true
    evidence: best-splits
  - id: poorest-reversed-tcga
    statement: In TCGA, pCox points the wrong way, short of significance.
    section: Fig. S5A
    published: {p: 0.11, direction: high risk lives longer}
    tolerance: test
    cohorts: [GSE62254, TCGA-STAD]
    evidence: poorest-splits
  - id: best-reversed-tcga
    statement: In TCGA, bCox points the wrong way, short of significance.
    section: Fig. S5B
    published: {p: 0.088, direction: high risk lives longer}
    tolerance: test
    cohorts: [GSE62254, GSE15459, TCGA-STAD]
    evidence: best-splits
  - id: poorest-refit-tcga
    statement: Refitted on TCGA, the normalised poorest-prognosis genes part survival there.
    section: Fig. S5C
    published: {p: 0.0063, direction: high risk dies sooner}
    tolerance: test
    cohorts: [GSE62254, TCGA-STAD]
    evidence: poorest-splits
  - id: poorest-auc-acrg
    statement: pCox finds death within a year with an AUC of 0.792 in its training cohort.
    section: Fig. 5A
    published: 0.792
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD]
    evidence: poorest-performance
  - id: poorest-auc-gse
    statement: The AUC of pCox for death within a year in GSE15459.
    section: Fig. 5A
    published: 0.726
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD, GSE15459]
    evidence: poorest-performance
  - id: poorest-auc-kucm
    statement: The AUC of pCox for death within a year in KUCM.
    section: Fig. 5A
    published: 0.636
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD, GSE26901]
    evidence: poorest-performance
  - id: poorest-accuracy-acrg
    statement: The accuracy of pCox at its fixed cut-off in ACRG.
    section: Fig. 5C
    published: 0.808
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD]
    evidence: poorest-performance
  - id: poorest-accuracy-gse
    statement: The accuracy of pCox at its fixed cut-off in GSE15459.
    section: Fig. 5C
    published: 0.716
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD, GSE15459]
    evidence: poorest-performance
  - id: poorest-accuracy-kucm
    statement: The accuracy of pCox at its fixed cut-off in KUCM.
    section: Fig. 5C
    published: 0.644
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD, GSE26901]
    evidence: poorest-performance
  - id: poorest-stage-acrg
    statement: The accuracy of stage alone for death within a year in ACRG.
    section: Fig. 5C
    published: 0.596
    tolerance: performance
    cohorts: [GSE62254]
    any_genes: true
    evidence: poorest-performance
  - id: poorest-stage-gse
    statement: The accuracy of stage alone for death within a year in GSE15459.
    section: Fig. 5C
    published: 0.661
    tolerance: performance
    cohorts: [GSE15459]
    any_genes: true
    evidence: poorest-performance
  - id: poorest-stage-kucm
    statement: The accuracy of stage alone for death within a year in KUCM.
    section: Fig. 5C
    published: 0.652
    tolerance: performance
    cohorts: [GSE26901]
    any_genes: true
    evidence: poorest-performance
  - id: poorest-combined-acrg
    statement: The accuracy of pCox-stage in ACRG.
    section: Fig. 5C
    published: 0.837
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD]
    evidence: poorest-performance
  - id: poorest-combined-gse
    statement: >-
      With stage, pCox calls death within a year with an accuracy of 0.812 in an independent
      cohort, GSE15459.
    key: true
    section: Fig. 5C
    published: 0.812
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD, GSE15459]
    evidence: poorest-performance
  - id: poorest-combined-kucm
    statement: The accuracy of pCox-stage in KUCM.
    section: Fig. 5C
    published: 0.688
    tolerance: performance
    cohorts: [GSE62254, TCGA-STAD, GSE26901]
    evidence: poorest-performance
  - id: poorest-stage-raises-auc
    statement: Adding stage to the genes of early death raises the AUC in each cohort.
    section: Fig. 5E
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    key: true
    evidence: poorest-performance
  - id: poorest-combined-wins
    statement: pCox-stage is more accurate than pCox and than stage alone.
    section: Fig. 5C
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    evidence: poorest-performance
  - id: poorest-learners
    statement: Naive Bayes, random forest and SVM do not outperform pCox.
    section: Results
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    evidence: poorest-learners
  - id: poorest-pairs
    statement: The same learners on gene pairs do worse than pCox.
    section: Results
    published: true
    tolerance: statement
    cohorts: [GSE62254, TCGA-STAD, GSE15459, GSE26901]
    evidence: poorest-learners
  - id: best-auc-acrg
    statement: bCox finds five-year survival with an AUC of 0.775 in its training cohort.
    section: Fig. 5B
    published: 0.775
    tolerance: performance
    cohorts: [GSE62254, GSE15459]
    evidence: best-performance
  - id: best-auc-gse
    statement: The AUC of bCox for survival past five years in GSE15459.
    section: Fig. 5B
    published: 0.737
    tolerance: performance
    cohorts: [GSE62254, GSE15459]
    evidence: best-performance
  - id: best-auc-yush
    statement: The AUC of bCox for survival past five years in YUSH.
    section: Fig. 5B
    published: 0.75
    tolerance: performance
    cohorts: [GSE62254, GSE15459, GSE13861]
    evidence: best-performance
  - id: best-auc-kucm
    statement: The AUC of bCox for survival past five years in KUCM.
    section: Fig. 5B
    published: 0.529
    tolerance: performance
    cohorts: [GSE62254, GSE15459, GSE26901]
    evidence: best-performance
  - id: best-accuracy-acrg
    statement: The accuracy of bCox at its fixed cut-off in ACRG.
    section: Fig. 5D
    published: 0.726
    tolerance: performance
    cohorts: [GSE62254, GSE15459]
    evidence: best-performance
  - id: best-accuracy-gse
    statement: The accuracy of bCox at its fixed cut-off in GSE15459.
    section: Fig. 5D
    published: 0.722
    tolerance: performance
    cohorts: [GSE62254, GSE15459]
    evidence: best-performance
  - id: best-accuracy-yush
    statement: The accuracy of bCox at its fixed cut-off in YUSH.
    section: Fig. 5D
    published: 0.707
    tolerance: performance
    cohorts: [GSE62254, GSE15459, GSE13861]
    evidence: best-performance
  - id: best-accuracy-kucm
    statement: The accuracy of bCox at its fixed cut-off in KUCM.
    section: Fig. 5D
    published: 0.518
    tolerance: performance
    cohorts: [GSE62254, GSE15459, GSE26901]
    evidence: best-performance
  - id: best-stage-acrg
    statement: The accuracy of stage alone for survival past five years in ACRG.
    section: Fig. 5D
    published: 0.632
    tolerance: performance
    cohorts: [GSE62254]
    any_genes: true
    evidence: best-performance
  - id: best-stage-gse
    statement: The accuracy of stage alone for survival past five years in GSE15459.
    section: Fig. 5D
    published: 0.737
    tolerance: performance
    cohorts: [GSE15459]
    any_genes: true
    evidence: best-performance
  - id: best-stage-yush
    statement: The accuracy of stage alone for survival past five years in YUSH.
    section: Fig. 5D
    published: 0.7
    tolerance: performance
    cohorts: [GSE13861]
    any_genes: true
    evidence: best-performance
  - id: best-stage-kucm
    statement: The accuracy of stage alone for survival past five years in KUCM.
    section: Fig. 5D
    published: 0.753
    tolerance: performance
    cohorts: [GSE26901]
    any_genes: true
    evidence: best-performance
  - id: best-combined-acrg
    statement: The accuracy of bCox-stage in ACRG.
    section: Fig. 5D
    published: 0.81
    tolerance: performance
    cohorts: [GSE62254, GSE15459]
    evidence: best-performance
  - id: best-combined-gse
    statement: The accuracy of bCox-stage in GSE15459.
    section: Fig. 5D
    published: 0.795
    tolerance: performance
    cohorts: [GSE62254, GSE15459]
    evidence: best-performance
  - id: best-combined-yush
    statement: The accuracy of bCox-stage in YUSH.
    section: Fig. 5D
    published: 0.789
    tolerance: performance
    cohorts: [GSE62254, GSE15459, GSE13861]
    evidence: best-performance
  - id: best-combined-kucm
    statement: >-
      With stage, bCox calls five-year survival with an accuracy of 0.747 in an independent cohort,
      KUCM.
    key: true
    section: Fig. 5D
    published: 0.747
    tolerance: performance
    cohorts: [GSE62254, GSE15459, GSE26901]
    evidence: best-performance
  - id: best-stage-raises-auc
    statement: Adding stage to the genes of long survival raises the AUC in each cohort.
    section: Fig. 5E
    published: true
    tolerance: statement
    cohorts: [GSE62254, GSE15459, GSE13861, GSE26901]
    key: true
    evidence: best-performance
  - id: best-combined-wins
    statement: bCox-stage is more accurate than bCox and than stage alone.
    section: Fig. 5D
    published: true
    tolerance: statement
    cohorts: [GSE62254, GSE15459, GSE13861, GSE26901]
    evidence: best-performance
  - id: best-learners
    statement: Naive Bayes, random forest and SVM do not outperform bCox.
    section: Results
    published: true
    tolerance: statement
    cohorts: [GSE62254, GSE15459, GSE13861, GSE26901]
    evidence: best-learners
  - id: best-pairs
    statement: The same learners on gene pairs do worse than bCox.
    section: Results
    published: true
    tolerance: statement
    cohorts: [GSE62254, GSE15459, GSE13861, GSE26901]
    evidence: best-learners
