"""Encoders: from texts to features."""

from benchmark.methods.encoders.base import ENCODERS, Encoder
from benchmark.methods.encoders.bilstm import BiLstm
from benchmark.methods.encoders.char_tfidf import CharTfidf
from benchmark.methods.encoders.joined import Joined
from benchmark.methods.encoders.tfidf import Tfidf
from benchmark.methods.encoders.transformer import Transformer

ENCODERS.add(BiLstm, Transformer, Tfidf, CharTfidf, Joined)

__all__ = ["ENCODERS", "CharTfidf", "Encoder", "Joined", "Transformer"]
