"""The works that the methods cite."""

import re

_WORKS = {
    "Basu, Banerjee and Mooney 2002": "Basu, S., Banerjee, A. and Mooney, R. (2002). "
    "Semi-supervised clustering by seeding. Proceedings of the 19th International Conference on "
    "Machine Learning.",
    "Benjamini and Hochberg 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false "
    "discovery rate: a practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society B 57, 289–300.",
    "Bihani and Rayz 2020": "Bihani, G. and Rayz, J. T. (2020). Model choices influence attributive "
    "word associations: a semi-supervised analysis of static word embeddings. arXiv:2012.07978.",
    "Brunner, Dette and Munk 1997": "Brunner, E., Dette, H. and Munk, A. (1997). Box-type "
    "approximations in nonparametric factorial designs. Journal of the American Statistical "
    "Association 92, 1494–1502.",
    "Caliskan et al. 2017": "Caliskan, A., Bryson, J. J. and Narayanan, A. (2017). Semantics derived "
    "automatically from language corpora contain human-like biases. Science 356, 183–186.",
    "Honig 2024": "Honig, S. (2024). On frogs and swings: analyzing gender differences in language "
    "use of children by examining the focus of a gender-predicting BERT model. Bachelor's thesis, "
    "Leiden Institute of Advanced Computer Science.",
    "Hopkins and King 2010": "Hopkins, D. J. and King, G. (2010). A method of automated "
    "nonparametric content analysis for social science. American Journal of Political Science 54, "
    "229–247.",
    "Khodak et al. 2018": "Khodak, M., Saunshi, N., Liang, Y., Ma, T., Stewart, B. and Arora, S. "
    "(2018). A la carte embedding: cheap but effective induction of semantic feature vectors. "
    "Proceedings of the 56th Annual Meeting of the Association for Computational Linguistics, 12–22.",
    "Korn and Graubard 1998": "Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for "
    "proportions with small expected number of positive counts estimated from survey data. Survey "
    "Methodology 24, 193–201.",
    "Levy, Goldberg and Dagan 2015": "Levy, O., Goldberg, Y. and Dagan, I. (2015). Improving "
    "distributional similarity with lessons learned from word embeddings. Transactions of the "
    "Association for Computational Linguistics 3, 211–225.",
    "Mohan 2020": "Mohan, P. (2020). An analysis of gender bias in K-12 assigned literature through "
    "comparison of non-contextual word embedding models. Master's thesis, University of Washington.",
    "Monti et al. 2003": "Monti, S., Tamayo, P., Mesirov, J. and Golub, T. (2003). Consensus "
    "clustering: a resampling-based method for class discovery and visualization of gene expression "
    "microarray data. Machine Learning 52, 91–118.",
    "Pennington, Socher and Manning 2014": "Pennington, J., Socher, R. and Manning, C. D. (2014). "
    "GloVe: global vectors for word representation. Proceedings of the 2014 Conference on Empirical "
    "Methods in Natural Language Processing, 1532–1543.",
    "Qi et al. 2020": "Qi, P., Zhang, Y., Zhang, Y., Bolton, J. and Manning, C. D. (2020). Stanza: "
    "a Python natural language processing toolkit for many human languages. Proceedings of the 58th "
    "Annual Meeting of the Association for Computational Linguistics: System Demonstrations, 101–108.",
    "Rao and Scott 1992": "Rao, J. N. K. and Scott, A. J. (1992). A simple method for the analysis "
    "of clustered binary data. Biometrics 48, 577–585.",
    "Rodriguez, Spirling and Stewart 2023": "Rodriguez, P. L., Spirling, A. and Stewart, B. M. "
    "(2023). Embedding regression: models for context-specific description and inference. American "
    "Political Science Review 117, 1255–1274.",
    "Rychlý 2008": "Rychlý, P. (2008). A lexicographer-friendly association score. Proceedings of "
    "Recent Advances in Slavonic Natural Language Processing, 6–9.",
    "Toro Isaza et al. 2023": "Toro Isaza, P., Xu, G., Oloko, A., Hou, Y., Peng, N. and Wang, D. "
    "(2023). Are fairy tales fair? Analyzing gender bias in temporal narrative event chains of "
    "children's fairy tales. Proceedings of the 61st Annual Meeting of the Association for "
    "Computational Linguistics.",
    "Wartena 2019": "Wartena, C. (2019). A probabilistic morphology model for German lemmatization. "
    "Proceedings of the 15th Conference on Natural Language Processing (KONVENS 2019), 40–49.",
    "Webber et al. 2010": "Webber, W., Moffat, A. and Zobel, J. (2010). A similarity measure for "
    "indefinite rankings. ACM Transactions on Information Systems 28(4).",
    "Westfall and Young 1993": "Westfall, P. H. and Young, S. S. (1993). Resampling-Based Multiple "
    "Testing: Examples and Methods for p-Value Adjustment. New York: Wiley.",
}


def cited_in(text: str) -> list[str]:
    """The full reference of each work that a text cites by authors and year, in alphabetical order."""
    plain = re.sub(r"\((?=\d{4}\))", "", text)
    return sorted(reference for citation, reference in _WORKS.items() if citation in plain)
