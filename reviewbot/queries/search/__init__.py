"""Search by words (BM25) and by meaning (vectors), over symbols and the sections of documents."""
