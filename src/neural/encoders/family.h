#pragma once

#include <span>

#include "neural/kernels/types.h"

namespace interlock {

// What sets one family of encoders apart in Transformers' files. They all share one forward pass.
// A null name stands for something that the family lacks.
struct Family {
  const char* model_type;
  const char* class_name;  // Starts the names of its classes.
  Activation pooler_activation;
  bool drops_attention_output;
  double norm_epsilon;  // Where config.json gives none.
  // JSON objects of the settings that our forward pass assumes: those that config.json may leave out, and the rest.
  const char* usual_settings;
  const char* stated_settings;

  // Keys of config.json.
  struct {
    const char* width;
    const char* layers;
    const char* heads;
    const char* feed_forward;
    const char* token_types;
    const char* position_buckets;
    const char* hidden_dropout;
    const char* attention_dropout;
    const char* head_dropout;
  } keys;

  // Names of weights. A layer's parts follow `layers` and the layer's number.
  struct {
    const char* prefix;  // Of all but the pooler's and the output layer's.
    const char* pooler;
    const char* layers;
    const char* query;
    const char* key;
    const char* value;
    const char* attention_output;
    const char* attention_norm;
    const char* expand;
    const char* contract;
    const char* output_norm;
  } names;
};

std::span<const Family> families();

}  // namespace interlock
