"""The usual names of the columns in a file of predictions, by what they hold."""

ID_NAMES = ("id", "idx", "index", "pairID", "uid", "guid", "example_id", "sample_id")
ANSWER_NAMES = (
    "prediction", "predictions", "pred", "preds", "predicted", "predicted_label",
    "predicted_labels", "prediction_label", "pred_label", "pred_labels", "label_pred",
    "predicted_class", "pred_class", "y_pred", "y_hat", "model_prediction", "model_answer",
    "predicted_answer", "pred_answer", "model_pred", "model_label", "prediction.label", "predict",
)  # fmt: skip
REPLY_NAMES = (
    "response", "responses", "reply", "completion", "generation", "generated_text", "output",
    "outputs", "model_output", "model_response", "raw_response", "raw_output", "response.body",
)  # fmt: skip
REPLY_COLUMNS = ("reply", "reasoning", "finish_reason", "prompt_tokens", "completion_tokens")
"""What `predict` writes beside each label of a model that answers in words."""
OUTPUT_NAMES = (*ANSWER_NAMES, *REPLY_NAMES)
EITHER_NAMES = ("label", "labels", "answer", "class", "label_id")
"""SuperGLUE calls a prediction `label`, and most data sets call the gold that."""
GOLD_NAMES = (
    "gold_label", "gold", "reference", "references", "target", "targets", "y_true", "true_label",
    "ground_truth", "label_ids", "gold_labels", "true_labels", "truth", "true", "actual",
    "expected", "gt", "correct_label", "correct_answer", "gold_answer", "true_class", "obs",
)  # fmt: skip
TEXT_NAMES = {
    "premise": ("premise", "sentence1", "sent1", "text_a", "text1"),
    "hypothesis": ("hypothesis", "sentence2", "sent2", "text_b", "text2", "text_pair"),
}
PAIR_NAMES = (*TEXT_NAMES["premise"], *TEXT_NAMES["hypothesis"])

HEADER_NAMES = (
    *ID_NAMES, *OUTPUT_NAMES, *EITHER_NAMES, *GOLD_NAMES, *PAIR_NAMES,
    "logits", "probs", "probabilities", "scores",
    "finish_reason", "stop_reason", "done_reason", "stop_type",
)  # fmt: skip
