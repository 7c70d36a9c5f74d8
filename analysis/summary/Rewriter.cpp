#include "analysis/summary/Rewriter.h"

#include "analysis/model/Arena.h"

namespace dcu {

void Rewriter::bind(Expr symbol, Quantity value) {
  substitution.bind(symbol, value.value);
  histories[symbol] = value.derivation;
}

void Rewriter::bind(const Buffer &buffer, const Buffer *other, Expr offset) {
  buffers[&buffer] = other;
  offsets[&buffer] = offset;
}

const Buffer *Rewriter::operator()(const Buffer *buffer) {
  if (const auto known = buffers.find(buffer); known != buffers.end())
    return known->second;
  if (!buffer || (!buffer->choice && (*this)(buffer->bytes) == buffer->bytes &&
                  (*this)(buffer->askedBytes) == buffer->askedBytes))
    return buffer;
  Buffer copy = *buffer;
  copy.bytes = (*this)(copy.bytes);
  copy.askedBytes = (*this)(copy.askedBytes);
  // An allocator takes 64 bits, whatever its caller computes in.
  if (const ExprSet sizes = copy.sizedIn64Bits ? inputsIn(buffer->bytes) : ExprSet();
      sizes.size() == 1 && histories.contains(sizes.front()))
    copy.sizedIn64Bits = isCountedIn64Bits(histories.lookup(sizes.front()));
  if (const std::optional<Buffer::Choice> choice = std::exchange(copy.choice, std::nullopt)) {
    // One offset cannot say where two buffers begin.
    const auto isKept = [&](const Buffer *one) {
      return (*this)(one) && offsets.lookup_or(one, 0).is(0);
    };
    if (isKept(choice->first) && isKept(choice->second))
      copy.choice = {{(*this)(choice->condition), (*this)(choice->first), (*this)(choice->second)}};
    else
      copy.origin = originHere(Reason::UnknownPointer);
  }
  return buffers[buffer] = Arena::keep(std::move(copy));
}

const Derivation *Rewriter::operator()(const Derivation *step) {
  if (!step || (*this)(step->value) == step->value)
    return step;
  if (const Derivation *known = steps.lookup(step))
    return known;
  const bool isLeaf = !step->left || step->kind == Derivation::Kind::Unread;
  const Derivation *history = isLeaf ? histories.lookup(step->value) : nullptr;
  if (history)
    return history;
  Derivation copy = *step;
  copy.value = (*this)(copy.value);
  copy.left = (*this)(copy.left);
  copy.right = (*this)(copy.right);
  return steps[step] = Arena::keep(copy);
}

void Rewriter::update(Quantity &quantity) {
  quantity = {(*this)(quantity.value), (*this)(quantity.derivation)};
}

void Rewriter::update(Argument &argument) {
  update(argument.number);
  argument.isNull = (*this)(argument.isNull);
  if (const Expr offset = offsets.lookup(argument.buffer); offset.exists())
    argument.number.value = argument.number.value + offset;
  argument.buffer = (*this)(argument.buffer);
  for (Argument &field : argument.fields)
    update(field);
}

} // namespace dcu
