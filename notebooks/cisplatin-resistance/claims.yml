name: Cisplatin resistance
doi: 10.1186/s40537-021-00477-z
# Our copy of the paper names five platforms but no series, so only someone who has the
# arrays can give a cohort this accession.
cohorts:
  the paper's GEO samples: 85
claims:
  - id: samples
    statement: The data are 85 arrays from five platforms.
    section: Methods, Table 1
    published: 85
    tolerance: count
    cohorts: [the paper's GEO samples]
    evidence: pairs
    unlock: The paper's 85 arrays
  - id: common-genes
    statement: The platforms share 7,620 genes (7,621 in one place).
    section: Methods
    published: 7620
    tolerance: count
    cohorts: [the paper's GEO samples]
    evidence: pairs
    unlock: The paper's 85 arrays
  - id: pairs
    statement: Averaging the replicates leaves 14 sensitive and resistant pairs.
    section: Methods
    published: 14
    tolerance: count
    cohorts: [the paper's GEO samples]
    evidence: pairs
    unlock: The paper's 85 arrays
  - id: batches-mix
    statement: Correction removes the differences between batches.
    section: Results, Fig. 1
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: tsne
    unlock: The paper's 85 arrays
  - id: features
    statement: The folds give 1,400 features and 210 components in all.
    section: Methods, Table 2
    published: [1400, 210]
    tolerance: count
    cohorts: [the paper's GEO samples]
    untestable: >-
      We take both from the paper as inputs, as 100 genes and 15 components in each of 14 folds.
    unlock: The paper's figures and tables
  - id: components-accuracy
    statement: On the components, accuracy is 0.67 for KNN and 0.50 for the decision tree.
    section: Results, Fig. 2
    published: {KNN: 0.67, Decision tree: 0.5}
    tolerance: performance
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: components-specificity
    statement: >-
      On the components, specificity is 0.69 for the decision tree and 0.50 for naive Bayes.
    section: Results, Fig. 2
    published: {Decision tree: 0.69, Naive Bayes: 0.5}
    tolerance: performance
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: components-sensitivity
    statement: >-
      On the components, sensitivity is 0.78 for KNN and 0.67 for the decision tree, and naive
      Bayes finds no positive sample.
    section: Results, Fig. 2
    published: {KNN: 0.78, Decision tree: 0.67, Naive Bayes: 0.0}
    tolerance: performance
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: components-precision
    statement: On the components, precision is 0.71 for the decision tree and the random forest.
    section: Results, Fig. 2
    published: {Decision tree: 0.71, Random forest: 0.71}
    tolerance: performance
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: components-accuracy-rank
    statement: On the components, no model is more accurate than KNN.
    section: Results, Fig. 2
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: components-specificity-rank
    statement: On the components, no model is more specific than the decision tree.
    section: Results, Fig. 2
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: components-sensitivity-rank
    statement: On the components, no model is more sensitive than KNN.
    section: Results, Fig. 2
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: components-precision-rank
    statement: On the components, the decision tree or the random forest is the most precise.
    section: Results, Fig. 2
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-accuracy
    statement: >-
      From the chosen genes, KNN tells resistant from sensitive lines with an accuracy of 0.67, and
      the random forest, naive Bayes and the SVM with 0.64.
    section: Results, Fig. 3
    published: {KNN: 0.67, Random forest: 0.64, Naive Bayes: 0.64, SVM: 0.64}
    tolerance: performance
    cohorts: [the paper's GEO samples]
    evidence: metrics
    key: true
  - id: genes-specificity
    statement: >-
      On the genes, specificity is 0.67 for naive Bayes and the random forest, and 0.45 for the
      decision tree.
    section: Results, Fig. 3
    published: {Naive Bayes: 0.67, Random forest: 0.67, Decision tree: 0.45}
    tolerance: performance
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-sensitivity
    statement: On the genes, sensitivity is 0.78 for KNN and 0.70 for the SVM.
    section: Results, Fig. 3
    published: {KNN: 0.78, SVM: 0.7}
    tolerance: performance
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-precision
    statement: On the genes, precision is 0.71 for naive Bayes and the random forest.
    section: Results, Fig. 3
    published: {Naive Bayes: 0.71, Random forest: 0.71}
    tolerance: performance
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-accuracy-rank
    statement: On the genes, no model is more accurate than KNN.
    section: Results, Fig. 3
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-specificity-rank
    statement: On the genes, naive Bayes or the random forest is the most specific.
    section: Results, Fig. 3
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-sensitivity-rank
    statement: On the genes, no model is more sensitive than KNN.
    section: Results, Fig. 3
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-precision-rank
    statement: On the genes, naive Bayes or the random forest is the most precise.
    section: Results, Fig. 3
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-mcc-rank
    statement: On the genes, no model has a higher MCC than KNN.
    section: Results, Fig. 3
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: genes-f1-rank
    statement: On the genes, the random forest or naive Bayes has the highest F1.
    section: Results, Fig. 3
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: metrics
  - id: box-plots
    statement: >-
      The box plots favour KNN, the decision tree or naive Bayes, depending on the metric.
    section: Results, Figs. 2c and 3c
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    untestable: Our copy lacks the figures, and its text gives no rule for reading a winner off them.
    unlock: The paper's figures and tables
  - id: recurring
    statement: 73 genes are chosen in at least half of the folds.
    section: Methods
    published: 73
    tolerance: count
    cohorts: [the paper's GEO samples]
    evidence: signature
    own_samples: true
    unlock: The paper's 85 arrays
  - id: directions
    statement: Of these genes, 34 are down and 39 are up.
    section: Methods
    published: {down: 34, up: 39}
    tolerance: count
    cohorts: [the paper's GEO samples]
    evidence: signature
    own_samples: true
    unlock: The paper's 85 arrays
  - id: hubs
    statement: >-
      The hubs of the regulatory networks are PTGER3, YWHAH, CTNNB1, ANKRD50, EDNRB, ACSL6 and IFNG.
    section: Abstract
    published: [PTGER3, YWHAH, CTNNB1, ANKRD50, EDNRB, ACSL6, IFNG]
    tolerance: genes
    cohorts: [the paper's GEO samples]
    key: true
    evidence: mirna-centrality
    own_samples: true
    unlock: The paper's 73 genes, given as `panel`
  - id: mirna-directions
    statement: Each miRNA in the network goes the opposite way to its gene.
    section: Results, Table 3
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    untestable: The method keeps only such miRNAs, so this holds on any data.
    unlock: The paper's figures and tables
  - id: mirna-pathways
    statement: The targets of the miRNAs are enriched in KEGG pathways of chemoresistance.
    section: Results, Additional file 1
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    untestable: It rests on DIANA mirPath and on a list of pathways that our copy lacks.
    unlock: The paper's figures and tables
  - id: factor-directions
    statement: The transcription factors go the opposite way to their genes.
    section: Results, Table 6
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    untestable: >-
      TRRUST records activation and repression, not expression, and the text does not say how a
      direction follows from them.
    unlock: The paper's figures and tables
  - id: factor-pathways
    statement: The transcription factors are enriched in KEGG pathways, after correction.
    section: Results, Table 7
    published: {significant: true}
    tolerance: test
    cohorts: [the paper's GEO samples]
    evidence: factor-pathways
  - id: literature
    statement: Some of the genes are known resistance genes, and the others are not.
    section: Results, Table 8
    published: true
    tolerance: statement
    cohorts: [the paper's GEO samples]
    evidence: known-genes
