name: Lung cancer stage
doi: 10.3390/genes16030261
# The paper's cohorts by accession, with the samples that it used of each.
cohorts: {TCGA-LUAD: 555}
claims:
  - id: samples
    statement: The numbers of normal samples and of tumours at each stage.
    section: "2.1"
    published: {normal: 59, I: 266, II: 120, III: 84, IV: 26}
    tolerance: count
    cohorts: [TCGA-LUAD]
    evidence: samples
  - id: transcripts
    statement: The number of transcripts measured.
    section: "2.1"
    published: 31823
    tolerance: count
    cohorts: [TCGA-LUAD]
    untestable: This depends on the annotation release, which our copy of the text does not name.
    evidence: differential-counts
    unlock: The paper's annotation release
  - id: genes-kept
    statement: The number of genes left by the filter on zeros.
    section: "2.1"
    published: 13163
    tolerance: count
    cohorts: [TCGA-LUAD]
    untestable: The filter starts from the paper's 31,823 transcripts, which we cannot identify.
    evidence: differential-counts
    unlock: The paper's annotation release
  - id: genes-by-stage
    statement: The number of differential genes at each stage.
    section: "3.1"
    published: {I: 407, II: 402, III: 373, IV: 143}
    tolerance: count
    cohorts: [TCGA-LUAD]
    untestable: Our copy of the text gives no cut-offs, and the counts follow from them.
    evidence: differential-counts
    unlock: The paper's cut-offs for a differential gene
  - id: genes-shared
    statement: The number of genes that are differential at all four stages.
    section: "3.1"
    published: 143
    tolerance: count
    cohorts: [TCGA-LUAD]
    untestable: Our copy of the text gives no cut-offs, so we take this number from the paper as an input.
    evidence: differential-counts
    unlock: The paper's cut-offs for a differential gene
  - id: plateau
    statement: More than 20 node features bring no clear gain in F1.
    section: "3.1"
    published: true
    tolerance: statement
    cohorts: [TCGA-LUAD]
    evidence: elimination
  - id: f1-single-kinds
    statement: The lowest and the highest F1 of a single kind of feature.
    section: "3.3"
    published: [0.912, 0.955]
    tolerance: performance
    cohorts: [TCGA-LUAD]
    evidence: averages
  - id: f1-combined
    statement: 11 node and edge features tell the four stages apart with an F1 of 0.982.
    section: "3.3"
    published: 0.982
    tolerance: performance
    cohorts: [TCGA-LUAD]
    key: true
    evidence: averages
  - id: combination-wins
    statement: The combination scores above every single kind of feature.
    section: "3.3"
    published: true
    tolerance: statement
    cohorts: [TCGA-LUAD]
    evidence: comparisons
  - id: significantly-wins
    statement: Combining node and edge features gives a significantly higher F1 than any single kind.
    section: "3.3"
    published: true
    tolerance: statement
    cohorts: [TCGA-LUAD]
    key: true
    evidence: comparisons
  - id: peak
    statement: F1 rises as features are added, and then falls.
    section: "3.3"
    published: true
    tolerance: statement
    cohorts: [TCGA-LUAD]
    evidence: search
  - id: features
    statement: The number of features in the best combination.
    section: "3.3"
    published: 11
    tolerance: count
    cohorts: [TCGA-LUAD]
    evidence: combination
    own_samples: true
  - id: features-by-kind
    statement: The number of features of each kind in the best combination.
    section: "3.3"
    published: {gene: 1, correlation: 4, covariance: 4, residual: 2}
    tolerance: count
    cohorts: [TCGA-LUAD]
    untestable: The make-up of a combination follows from the candidate genes, and ours are our own.
    unlock: The paper's 143 candidate genes, given as `panel`
    evidence: combination
    own_samples: true
  - id: f1-wgcna
    statement: The F1 of genes chosen by WGCNA.
    section: "3.4"
    published: 0.403
    tolerance: performance
    cohorts: [TCGA-LUAD]
    evidence: averages
  - id: f1-relieff
    statement: The F1 of 100 genes chosen by ReliefF.
    section: "3.4"
    published: 0.422
    tolerance: performance
    cohorts: [TCGA-LUAD]
    evidence: averages
  - id: f1-sfr-gsn
    statement: The F1 of the authors' earlier method, SFR-GSN, with 7 features.
    section: "3.4"
    published: 0.968
    tolerance: performance
    cohorts: [TCGA-LUAD]
    untestable: Our copy of the text does not describe that method, so we only quote its figure.
    unlock: A description of SFR-GSN
  - id: beats-comparisons
    statement: The combination scores above WGCNA and ReliefF.
    section: "3.4"
    published: true
    tolerance: statement
    cohorts: [TCGA-LUAD]
    evidence: comparisons
  - id: significantly-beats
    statement: The combination is significantly better than WGCNA and ReliefF.
    section: "5"
    published: true
    tolerance: statement
    cohorts: [TCGA-LUAD]
    key: true
    evidence: comparisons
  - id: single-sample
    statement: One new sample can be scored without any other tumour.
    section: Abstract
    published: true
    tolerance: statement
    cohorts: [TCGA-LUAD]
    untestable: >-
      It holds by construction in our reading, where a sample's features need only the normals, so
      no data could contradict it.
    unlock: The paper's code
  - id: signature-genes
    statement: The number of distinct genes in the best combination.
    section: "4"
    published: 19
    tolerance: count
    cohorts: [TCGA-LUAD]
    evidence: combination
    own_samples: true
  - id: rheb
    statement: RHEB is one of the genes in the best combination.
    section: "4"
    published: [RHEB]
    tolerance: genes
    cohorts: [TCGA-LUAD]
    untestable: >-
      The paper's own list of differential genes cannot be rebuilt without its cut-offs, and the
      signature is drawn from that list.
    evidence: combination
    own_samples: true
    unlock: The paper's 143 candidate genes, given as `panel`
  - id: pathways
    statement: Twelve of the genes fall in ten enriched KEGG pathways.
    section: "4"
    published: {genes: 12, pathways: 10}
    tolerance: count
    cohorts: [TCGA-LUAD]
    untestable: The text that we have does not list the paper's genes; the counts here are for ours.
    evidence: kegg
    own_samples: true
    unlock: The paper's 143 candidate genes, given as `panel`
