name: Colon signature
doi: 10.1038/s41598-022-12780-7
# The paper's cohorts by accession, with the samples that it used of each.
cohorts: {TOIL-COLON: 637}
parts: [TCGA-COAD]
claims:
  - id: tumours
    statement: The cohort has 289 tumours and 41 normals from TCGA.
    section: Data acquisition
    published: {tumours: 289, normals: 41}
    tolerance: count
    cohorts: [TOIL-COLON]
    evidence: samples
  - id: gtex-normals
    statement: A further 307 normals come from GTEx.
    section: Data acquisition
    published: 307
    tolerance: count
    cohorts: [TOIL-COLON]
    evidence: samples
    unlock: The paper's own cohort, with its GTEx normals (`DATA=paper`)
  - id: genes-kept
    statement: Over 50,000 genes pass the filter on zeros.
    section: Results, feature selection
    published: 50000
    tolerance: count
    cohorts: [TOIL-COLON]
    own_samples: true
    evidence: samples
    unlock: The paper's own cohort, with its GTEx normals (`DATA=paper`)
  - id: screened
    statement: The signal-to-noise screen passes 430 genes.
    section: Results, feature selection
    published: 430
    tolerance: count
    cohorts: [TOIL-COLON]
    untestable: Our copy of the text gives the count and no threshold, so we take the count as an input.
    evidence: recurrence
    unlock: The paper's threshold on the signal-to-noise ratio
  - id: named-pass-screen
    statement: The 15 signature genes that the text names pass that screen.
    section: Results, feature selection
    published: [TOP2A, UBE2C, GRIN2D, KRT80, SPTBN2, INHBA, SALL4, SERPINB5, TMEM206, TOMM34, NOTUM, WDR43,
      TRIB3, STMN4, FAM135B]
    tolerance: genes
    cohorts: [TOIL-COLON]
    own_samples: true
    evidence: recurrence
    unlock: The paper's own cohort, with its GTEx normals (`DATA=paper`)
  - id: signature-size
    statement: PPFS keeps 38 genes.
    section: Results, feature selection
    published: 38
    tolerance: count
    cohorts: [TOIL-COLON]
    own_samples: true
    evidence: recurrence
    unlock: The paper's own cohort, with its GTEx normals (`DATA=paper`)
  - id: signature-genes
    statement: The signature includes the 15 genes that the text names.
    section: Results and Discussion
    published: [TOP2A, UBE2C, GRIN2D, KRT80, SPTBN2, INHBA, SALL4, SERPINB5, TMEM206, TOMM34, NOTUM, WDR43,
      TRIB3, STMN4, FAM135B]
    tolerance: genes
    cohorts: [TOIL-COLON]
    own_samples: true
    evidence: recurrence
    unlock: The paper's own cohort, with its GTEx normals (`DATA=paper`)
  - id: differential
    statement: Every signature gene differs between tumour and normal by limma.
    section: Results, expression profiling
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: markers
  - id: share-up
    statement: Most signature genes, 30 of 38, are higher in tumours.
    section: Results, expression profiling
    published: 0.79
    tolerance: figure
    cohorts: [TOIL-COLON]
    untestable: The share needs all 38 genes, and our copy of the text names 15.
    evidence: markers
    unlock: The paper's 38 genes, given as `panel`
  - id: directions
    statement: The named stage-related genes are higher in tumours, and FAM135B is lower.
    section: Discussion
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: markers
  - id: auc-range
    statement: Each of the 38 genes alone tells tumour from normal, with an AUC of 0.954 to 0.998.
    section: Results, expression profiling
    published: [0.954, 0.998]
    tolerance: performance
    cohorts: [TOIL-COLON]
    key: true
    evidence: markers
  - id: sensitivity-range
    statement: The single genes' sensitivities run from 0.900 to 0.997.
    section: Results, expression profiling
    published: [0.9, 0.997]
    tolerance: performance
    cohorts: [TOIL-COLON]
    evidence: markers
  - id: specificity-range
    statement: The single genes' specificities run from 0.905 to 0.997.
    section: Results, expression profiling
    published: [0.905, 0.997]
    tolerance: performance
    cohorts: [TOIL-COLON]
    evidence: markers
  - id: clusters
    statement: Clustering on the signature mainly divides the samples into tumours and normals.
    section: Results, expression profiling
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: separation
  - id: pca
    statement: Together, the genes part tumours from normals completely on two principal components.
    section: Results, expression profiling
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    key: true
    evidence: separation
  - id: plsda
    statement: PLS-DA of the signature parts tumours from normals completely.
    section: Results, expression profiling
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: separation
  - id: sources
    statement: The normals from TCGA and from GTEx overlap only a little.
    section: Results, expression profiling
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: sources
    unlock: The paper's own cohort, with its GTEx normals (`DATA=paper`)
  - id: network-connected
    statement: The Bayesian network of the signature is connected.
    section: Results, Bayesian network
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: edges
  - id: network-directions
    statement: The Bayesian network tends to link genes that change in the same direction.
    section: Results, Bayesian network
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    key: true
    evidence: edges
  - id: seven-genes
    statement: Seven genes that are linked in it also form a complete network in STRING.
    section: Results, Bayesian network
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    untestable: The seven genes are named in a figure that our copy of the text lacks.
    evidence: string
    unlock: The seven genes that the paper circles, given as `circled_panel`
  - id: cell-cycle
    statement: Those seven are enriched for the cell cycle and nuclear division.
    section: Results, Bayesian network
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    untestable: The seven genes are named in a figure that our copy of the text lacks.
    evidence: group-processes
    unlock: The seven genes that the paper circles, given as `circled_panel`
  - id: gastric-network
    statement: They are also enriched for a gastric cancer network, which holds TOP2A and UBE2C.
    section: Results, Bayesian network
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    untestable: The seven genes are named in a figure that our copy of the text lacks. Our gene sets do not include that network.
    unlock: The seven genes, and a test against the pathways of STRING's website
  - id: demographics
    statement: PLS-DA of the signature does not part tumours well by age, sex, race or BMI.
    section: Results, clinical characteristics
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: demographics
  - id: stage-count
    statement: 14 of the 38 genes rise with stage at p < 0.05.
    section: Results, clinical characteristics
    published: 14
    tolerance: count
    cohorts: [TOIL-COLON]
    untestable: The count needs all 38 genes, and our copy of the text names 15.
    evidence: stage
    unlock: The paper's 38 genes, given as `panel`
  - id: stage-genes
    statement: 14 of the genes rise with stage, of which the text names 13.
    section: Discussion
    published: [TOP2A, UBE2C, GRIN2D, KRT80, SPTBN2, INHBA, SALL4, SERPINB5, TMEM206, TOMM34, NOTUM, WDR43,
      TRIB3]
    tolerance: genes
    cohorts: [TOIL-COLON]
    key: true
    evidence: stage
  - id: stage-top2a
    statement: TOP2A rises with stage.
    section: Discussion
    published: {significant: true, direction: up}
    tolerance: test
    cohorts: [TOIL-COLON]
    evidence: stage
  - id: stage-ube2c
    statement: UBE2C rises with stage.
    section: Discussion
    published: {significant: true, direction: up}
    tolerance: test
    cohorts: [TOIL-COLON]
    evidence: stage
  - id: stage-trib3
    statement: TRIB3 rises with stage.
    section: Discussion
    published: {significant: true, direction: up}
    tolerance: test
    cohorts: [TOIL-COLON]
    evidence: stage
  - id: stage-krt80
    statement: KRT80 rises with stage.
    section: Discussion and Conclusions
    published: {significant: true, direction: up}
    tolerance: test
    cohorts: [TOIL-COLON]
    evidence: stage
  - id: stage-alone
    statement: A later stage raises the hazard of death in a Cox model of stage alone.
    section: Results, clinical characteristics
    published: {significant: true, direction: up}
    tolerance: test
    cohorts: [TOIL-COLON]
    evidence: clinical-cox
  - id: stage-together
    statement: It still does so beside the other clinical variables.
    section: Results, clinical characteristics
    published: {significant: true, direction: up}
    tolerance: test
    cohorts: [TOIL-COLON]
    evidence: clinical-cox
  - id: no-gene-alone
    statement: No signature gene alone is related to survival at p < 0.05.
    section: Results, clinical characteristics
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: cox-genes
  - id: trend-genes
    statement: TRIB3, STMN4 and FAM135B each show a trend with survival, at p < 0.1.
    section: Results, clinical characteristics
    published: [TRIB3, STMN4, FAM135B]
    tolerance: genes
    cohorts: [TOIL-COLON]
    evidence: cox-genes
  - id: cox-stmn4
    statement: STMN4 raises the hazard of death, in a Cox model with TRIB3 and FAM135B.
    section: Results, clinical characteristics
    published: {significant: true, direction: up}
    tolerance: test
    cohorts: [TOIL-COLON]
    key: true
    evidence: forest
  - id: cox-fam135b
    statement: FAM135B lowers the hazard of death, in a Cox model with TRIB3 and STMN4.
    section: Results, clinical characteristics
    published: {significant: true, direction: down}
    tolerance: test
    cohorts: [TOIL-COLON]
    key: true
    evidence: forest
  - id: km-trib3
    statement: Patients with high TRIB3 die sooner, by Kaplan-Meier curves.
    section: Results, clinical characteristics
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: kaplan-meier
  - id: km-stmn4
    statement: Patients with high STMN4 die sooner.
    section: Results, clinical characteristics
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: kaplan-meier
  - id: km-fam135b
    statement: Patients with high FAM135B live longer.
    section: Results, clinical characteristics
    published: true
    tolerance: statement
    cohorts: [TOIL-COLON]
    evidence: kaplan-meier
