#include "neural/encoders/family.h"

namespace interlock {
namespace {

constexpr Family kFamilies[] = {
    {.model_type = "bert",
     .architecture = "BertForSequenceClassification",
     .pooler_activation = Activation::tanh,
     .drops_attention_output = true,
     .keys = {.width = "hidden_size",
              .layers = "num_hidden_layers",
              .heads = "num_attention_heads",
              .feed_forward = "intermediate_size",
              .activation = "hidden_act",
              .token_types = "type_vocab_size",
              .hidden_dropout = "hidden_dropout_prob",
              .attention_dropout = "attention_probs_dropout_prob",
              .head_dropout = "classifier_dropout"},
     .names = {.pooler = "bert.pooler.dense",
               .layers = "bert.encoder.layer",
               .query = "attention.self.query",
               .key = "attention.self.key",
               .value = "attention.self.value",
               .attention_output = "attention.output.dense",
               .attention_norm = "attention.output.LayerNorm",
               .expand = "intermediate.dense",
               .contract = "output.dense",
               .output_norm = "output.LayerNorm"}},
    {.model_type = "distilbert",
     .architecture = "DistilBertForSequenceClassification",
     .pooler_activation = Activation::relu,
     .drops_attention_output = false,
     .keys = {.width = "dim",
              .layers = "n_layers",
              .heads = "n_heads",
              .feed_forward = "hidden_dim",
              .activation = "activation",
              .token_types = nullptr,
              .hidden_dropout = "dropout",
              .attention_dropout = "attention_dropout",
              .head_dropout = "seq_classif_dropout"},
     .names = {.pooler = "pre_classifier",
               .layers = "distilbert.transformer.layer",
               .query = "attention.q_lin",
               .key = "attention.k_lin",
               .value = "attention.v_lin",
               .attention_output = "attention.out_lin",
               .attention_norm = "sa_layer_norm",
               .expand = "ffn.lin1",
               .contract = "ffn.lin2",
               .output_norm = "output_layer_norm"}},
};

}  // namespace

std::span<const Family> families() { return kFamilies; }

}  // namespace interlock
