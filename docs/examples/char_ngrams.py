"""An encoder with nothing to learn: hashed counts of character n-grams."""

from sklearn.feature_extraction.text import HashingVectorizer

from benchmark import Encoder


class CharNgrams(Encoder):
    name = "char_ngrams"
    width: int = 512

    def embed(self, texts):
        hasher = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 4), n_features=self.width)
        return hasher.transform(texts).toarray()
