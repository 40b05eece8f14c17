"""Compare models with human judgements: data sets, predictions, metrics, intervals and paired tests."""
