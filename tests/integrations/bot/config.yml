recipe: default.v1
assistant_id: refunds
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
  - name: ResponseSelector
    epochs: 40
    random_seed: 0
  - name: ood_fallback.OodFallback
    url: http://localhost:8000
    timeout: 5
    pause_after_timeout: 600
policies:
  - name: RulePolicy
