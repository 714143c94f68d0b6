// What the device does with the keys, whichever route they came by.
#pragma once

#include "common/scratch.hpp"
#include "keys.hpp"

void sort_on_device(const Keys& keys, lab::Scratch& scratch);

// Reads every byte and does nothing else, to time how long the keys take to arrive.
void touch_on_device(const Keys& keys);
