#include "analysis/frontend/evaluate/host/Custody.h"

#include "analysis/frontend/evaluate/source/LibraryNames.h"
#include "analysis/frontend/evaluate/source/NameTable.h"

#include "clang/Basic/CharInfo.h"

namespace dcu {
namespace {

using Kind = Value::Kind;
using UseKind = HostUse::Kind;

/// An address that was cast to an integer no longer says which buffer it is of.
bool mayBeAddress(const Value &value) {
  const Symbol *symbol = value.is(Kind::Integer) ? value.number.symbol() : nullptr;
  return symbol && symbol->kind == Symbol::Kind::Unknown &&
         symbol->origin->reason == Reason::UnknownPointer && symbol->sources.empty() &&
         symbol->range.high > UINT32_MAX;
}

/// Whether `value` may be or hold a pointer that the evaluation has lost sight of.
bool isLost(const Value &value) {
  const Supply *supply = value.is(Kind::Record) ? value.aggregate->supply : nullptr;
  const Origin *origin = supply ? supply->origin : value.origin;
  return origin && !isOutOfView(origin->reason) && origin->reason != Reason::RealNumber &&
         origin->reason != Reason::LoadedIndex;
}

const Supply *supplyOf(const Value &value) {
  return value.is(Kind::Record) ? value.aggregate->supply : nullptr;
}

/// Unlike a read, it does not make an input of a member that nothing has written.
Value lastWrittenTo(const State &state, const Location &place) {
  if (!place.parent)
    return state.cell(place.cell);
  const Value whole = lastWrittenTo(state, *place.parent);
  const Value *part = whole.is(Kind::Record) ? whole.aggregate->members.find(place.key) : nullptr;
  return part ? *part : Value{};
}

/// Not every destructor is run: those of members, temporaries and what is deleted are not.
bool hasDestructor(const Location *place) {
  for (; place; place = place->parent)
    if (const auto *record =
            place->key.field ? llvm::dyn_cast<clang::CXXRecordDecl>(place->key.field->getParent())
                             : nullptr;
        record && (record->isDependentType() || !record->hasTrivialDestructor()))
      return true;
  return false;
}

/// A reference that was not followed, such as one into a map, is to a cell with no name.
bool standsForOther(const Location &place) { return !place.parent && place.name.empty(); }

bool hasWord(llvm::StringRef text, llvm::StringRef word) {
  const auto isLetterAt = [&](size_t at) {
    return at < text.size() && clang::isAsciiIdentifierContinue(text[at]);
  };
  for (size_t at = text.find(word); at < text.size(); at = text.find(word, at + 1))
    if (!isLetterAt(at - 1) && !isLetterAt(at + word.size()))
      return true;
  return false;
}

} // namespace

llvm::StringRef calleeOf(SourceIndex &index, const clang::Expr &expr) {
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&expr);
  if (call && call->getDirectCallee())
    return index.qualifiedNameOf(*call->getDirectCallee());
  if ((!call && !llvm::isa<clang::RecoveryExpr>(expr)) || expr.children().empty())
    return {};
  const auto *name = llvm::dyn_cast<clang::UnresolvedLookupExpr>(*expr.child_begin());
  return name && name->getName().isIdentifier() ? index.qualifiedNameOf(*name) : "";
}

void Custody::addPartsOf(const Reached &whole, llvm::SmallVectorImpl<Reached> &pending) {
  const Value &value = whole.value;
  if (value.is(Kind::Record))
    for (const auto &[key, member] : value.aggregate->members)
      pending.push_back({member, key.field ? Slot{key.field} : whole.slot});
  if (const auto tensor = tensors.find(supplyOf(value)); tensor != tensors.end()) {
    blankTensors.erase(tensor->first);
    for (const Buffer *buffer : llvm::make_first_range(tensor->second))
      pending.push_back({Value::pointer(buffer), whole.slot});
  }
  if (!numbers.empty() && value.number.exists() && !value.is(Kind::Pointer))
    for (const Expr symbol : symbolsIn(value.number, trait::Unknown))
      if (const Buffer *buffer = numbers.lookup(symbol))
        pending.push_back({Value::pointer(buffer), whole.slot});
}

void Custody::addLostIn(const Reached &unknown, llvm::SmallVectorImpl<Reached> &pending) const {
  if (mayBeAddress(unknown.value))
    for (const Buffer *buffer : made)
      pending.push_back({Value::pointer(buffer, {}), {}});
  else if (isLost(unknown.value))
    for (const Holding &holding : holdings)
      pending.push_back({Value::pointer(holding.buffer, {}), {}});
}

llvm::SmallVector<Custody::Reached, 4> Custody::reachedFrom(const Value &value, Slot slot,
                                                            bool mayBeLost) {
  llvm::SmallVector<Reached, 4> found;
  llvm::SmallDenseSet<int, 4> cells;
  llvm::SmallDenseSet<const Buffer *, 4> holders;
  llvm::SmallDenseSet<std::pair<const Buffer *, const clang::FieldDecl *>, 4> seen;
  bool hasAddedHoldings = false;
  llvm::SmallVector<Reached, 8> pending{{value, slot}};
  const auto addHeld = [&](const Buffer *holder, int cell) {
    for (const Holding &holding : holdings)
      if (holding.holder == holder && holding.cell == cell)
        pending.push_back({Value::pointer(holding.buffer, {}), holding.slot});
  };
  while (!pending.empty()) {
    const Reached next = pending.pop_back_val();
    addPartsOf(next, pending);
    if (mayBeLost && (mayBeAddress(next.value) ||
                      (isLost(next.value) && !std::exchange(hasAddedHoldings, true)))) {
      addLostIn(next, pending);
      mayBeLost = !mayBeAddress(next.value);
    }
    if (const Location *place = next.value.location;
        place && place->cell < static_cast<int>(state.stackSize()) &&
        cells.insert(place->cell).second) {
      pending.push_back({state.cell(place->cell), {}});
      const Buffer *holder = machine.bufferInCell.lookup(place->cell);
      addHeld(holder, holder ? -1 : place->cell);
      if (holder && made.contains(holder) && holder->kind == Buffer::Kind::Pageable)
        pending.push_back({Value::pointer(holder), next.slot});
    }
    if (!next.value.pointsIntoBuffer())
      continue;
    for (const Buffer *buffer : next.value.buffer->candidates()) {
      if (!buffer->site || (buffer->kind == Buffer::Kind::Pageable && !made.contains(buffer)))
        continue;
      if (!seen.insert({buffer, next.slot.field}).second)
        continue;
      found.push_back(
          {Value::pointer(buffer, next.value.buffer->choice ? Expr() : next.value.number),
           next.slot});
      if (holders.insert(buffer).second)
        addHeld(buffer, -1);
    }
  }
  return found;
}

void Custody::addUses(UseKind kind, const Value &value, Slot slot, const clang::Expr *at) {
  // A call has its name in the site if it is given the pointer itself, or is known to keep no
  // object that it is given.
  llvm::StringRef callee = kind == UseKind::Lend && at ? calleeOf(index, *at) : "";
  if ((value.is(Kind::Address) || value.is(Kind::Record)) && runtimeName(callee).empty() &&
      !callee.starts_with("thrust::"))
    callee = {};
  slots.resize(timeline.uses.size());
  const Site *site = nullptr;
  for (const auto &[pointer, where] : reachedFrom(value, slot, kind >= UseKind::Lend)) {
    const HostUse *last = timeline.uses.empty() ? nullptr : &timeline.uses.back();
    // Each place that keeps a buffer counts, and so does each call that is lent it.
    const bool isRepeated = kind < UseKind::Lend && last && last->buffer == pointer.buffer &&
                            last->kind == kind && last->guard == state.path &&
                            last->position == timeline.events.size();
    if (isRepeated || (kind < UseKind::Lend && pointer.buffer->kind == Buffer::Kind::Pageable))
      continue;
    if (at && !site)
      site = machine.siteOf(at->getSourceRange(), callee);
    timeline.uses.push_back(
        {kind, pointer.buffer, pointer.number, site, state.path, timeline.events.size()});
    slots.push_back(where);
  }
}

void Custody::addUse(UseKind kind, const Value &value, const clang::Expr *at) {
  // Code that is given an object need not read each buffer that the object leads to.
  if (kind == UseKind::Show && !value.is(Kind::Pointer))
    kind = UseKind::Lend;
  // The host reads and writes much else, which the device cannot reach.
  const bool isOfMappedMemory =
      value.pointsIntoBuffer() &&
      (value.buffer->choice || value.buffer->kind != Buffer::Kind::Pageable);
  if (kind < UseKind::Lend ? isOfMappedMemory
                           : !made.empty() || !tensors.empty() || isOfMappedMemory)
    addUses(kind, value, {}, at);
}

void Custody::noteLent(const Value &value, bool staysOnHost, const clang::Expr &at) {
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&at);
  const clang::FunctionDecl *definition =
      staysOnHost && !made.empty() && call && call->getDirectCallee()
          ? call->getDirectCallee()->getDefinition()
          : nullptr;
  if (definition && index.isUser(*definition) && releases.releasesAnything(*definition))
    addUse(UseKind::Keep, value, nullptr);
  addUse(staysOnHost ? UseKind::Show : UseKind::Lend, value, &at);
}

bool Custody::isHandedOn(const Buffer &buffer) const {
  return llvm::any_of(timeline.uses, [&](const HostUse &use) {
    return use.buffer == &buffer && use.kind == UseKind::Keep && !use.guard.is(0);
  });
}

void Custody::noteStored(const Value &address, const Value &value) {
  const Location *place = address.location;
  const bool isOwn = place && place->cell >= machine.firstOwnCell && !standsForOther(*place);
  if (place && !isOwn && !place->isElement() && value.is(Kind::Integer) &&
      value.number.has(trait::Input) && !state.path.is(1))
    noteCapacity(*place, value.number);
  if ((made.empty() && tensors.empty()) || (isOwn && !place->parent) || value.is(Kind::Real) ||
      (value.is(Kind::Integer) && !value.number.has(trait::Unknown)))
    return;
  const Location *named = place;
  while (named && named->isElement())
    named = named->parent;
  const Slot slot = named ? Slot{named->key.field, named->parent ? 0 : named->cell} : Slot{};
  const Buffer *holder = place ? machine.bufferInCell.lookup(place->cell) : address.buffer;
  const bool isInOwnHeap = holder && holder->kind == Buffer::Kind::Pageable &&
                           made.contains(holder) && !isHandedOn(*holder);
  if ((isOwn || isInOwnHeap) && !hasDestructor(place)) {
    // Most values that are not known are numbers. The holder is as unknown when it is handed on.
    slots.resize(timeline.uses.size());
    for (const auto &[pointer, where] : reachedFrom(value, slot, /*mayBeLost=*/false)) {
      if (holder && pointer.buffer->name.empty())
        const_cast<Buffer *>(pointer.buffer)->name = holder->name;
      const Holding holding{pointer.buffer, holder, holder ? -1 : place->cell, where};
      if (!llvm::is_contained(holdings, holding))
        holdings.push_back(holding);
      // It outlives the function on no path, but what is read from there may be this pointer.
      timeline.uses.push_back({.kind = UseKind::Keep,
                               .buffer = pointer.buffer,
                               .guard = 0,
                               .position = timeline.events.size()});
      slots.emplace_back();
    }
    return;
  }
  if (const Value old = place ? resolved(lastWrittenTo(state, *place)) : Value{};
      old.pointsIntoBuffer() && resolved(value).pointsIntoBuffer())
    dropKeeper(*old.buffer, state.path);
  addUses(UseKind::Keep, value, slot, nullptr);
}

void Custody::noteCopied(const Value &source) {
  if (source.is(Kind::Address))
    addUse(UseKind::Keep, source, nullptr);
  for (const Holding &holding : holdings)
    if (holding.holder && holding.holder == source.buffer)
      addUse(UseKind::Keep, Value::pointer(holding.buffer), nullptr);
}

void Custody::noteHeld(const Value &value, const Buffer &holder) {
  if (isHandedOn(holder))
    return addUse(UseKind::Keep, value, nullptr);
  for (const Reached &reached : reachedFrom(value, {}, /*mayBeLost=*/false))
    holdings.push_back({reached.value.buffer, &holder});
}

void Custody::noteUnread(llvm::StringRef text) {
  if (made.empty() && tensors.empty())
    return;
  llvm::SmallVector<Value, 4> named;
  for (const auto &[variable, address] : frame->variables)
    if (!nameOf(*variable).empty() && hasWord(text, nameOf(*variable)))
      named.push_back(address);
  for (const Value &address : named)
    addUse(UseKind::Lend, address, nullptr);
}

void Custody::dropKeeper(const Buffer &buffer, Expr holds) {
  if (const auto &choice = buffer.choice) {
    dropKeeper(*choice->first, holds && choice->condition);
    dropKeeper(*choice->second, holds && !choice->condition);
    return;
  }
  const auto kept = llvm::find_if(timeline.uses, [&](const HostUse &use) {
    return use.buffer == &buffer && use.kind == UseKind::Keep && !use.guard.is(0);
  });
  // Code out of view may have released it in between.
  if (kept != timeline.uses.end() &&
      llvm::none_of(llvm::drop_begin(timeline.events, kept->position), [](const HostEvent &event) {
        return event.kind == HostEvent::Kind::Opaque && !event.site;
      }))
    kept->guard = kept->guard && !holds;
}

Value Custody::numberFor(const Buffer &buffer, clang::QualType type, const Origin *origin) {
  const Expr number = makeUnknown(origin, {}, {1, valuesOf(context, type).high});
  numbers[number] = &buffer;
  return Value::integer(number);
}

Value Custody::resolved(const Value &value) const {
  if (numbers.empty() || !value.is(Kind::Integer))
    return value;
  const Expr number = value.number;
  if (number.op() == Op::Select) {
    const auto side = [&](Expr part) {
      return part.is(0) ? Value::pointer(nullptr) : resolved(Value::integer(part));
    };
    const Value either = merge(number.operand(0), side(number.operand(1)), side(number.operand(2)));
    return either.pointsIntoBuffer() ? either : value;
  }
  for (const Term term : termsOf(number))
    if (const Buffer *buffer = term.coefficient == 1 ? numbers.lookup(term.atom) : nullptr)
      return Value::pointer(buffer, number - term.atom);
  return value;
}

/// The `p` of `p + i` and of `&p[i]`.
static const clang::Expr &baseOf(const clang::Expr &pointer) {
  const clang::Expr *bare = pointer.IgnoreParenCasts();
  if (const auto *sum = llvm::dyn_cast<clang::BinaryOperator>(bare);
      sum && sum->isAdditiveOp() && sum->getLHS()->getType()->isPointerType())
    return baseOf(*sum->getLHS());
  const auto *address = llvm::dyn_cast<clang::UnaryOperator>(bare);
  const auto *element =
      address && address->getOpcode() == clang::UO_AddrOf
          ? llvm::dyn_cast<clang::ArraySubscriptExpr>(address->getSubExpr()->IgnoreParens())
          : nullptr;
  return element && element->getBase()->IgnoreParenImpCasts()->getType()->isPointerType()
             ? baseOf(*element->getBase())
             : pointer;
}

const Buffer *Custody::bufferBySource(const clang::Expr &pointer) {
  static const NameTable<Buffer::Kind> Allocators{
      {"{hip,cuda}Malloc{,Pitch}", Buffer::Kind::Device},
      {"{hip,cuda}MallocManaged", Buffer::Kind::Managed},
      {"{hip,cuda}{MallocHost,HostAlloc} hipHostMalloc cuMem{AllocHost,HostAlloc}",
       Buffer::Kind::Pinned},
      {"malloc calloc new new[]", Buffer::Kind::Pageable}};
  const clang::Expr &base = baseOf(pointer);
  // A table as a whole is not the memory that its entries point to.
  const Releases::Keeper keeper =
      base.IgnoreParenCasts()->getType()->isArrayType() ? nullptr : keeperOrTableOf(base);
  const clang::Expr *source = keeper ? releases.soleSourceOf(keeper) : nullptr;
  if (!source)
    return nullptr;
  llvm::StringRef allocator = calleeOf(index, *source);
  if (const auto *creation = llvm::dyn_cast<clang::CXXNewExpr>(source);
      creation && creation->getOperatorNew() && !index.isUser(*creation->getOperatorNew()) &&
      creation->getNumPlacementArgs() == 0)
    allocator = creation->isArray() ? "new[]" : "new";
  const Buffer::Kind *kind = Allocators.find(allocator);
  if (!kind)
    return nullptr;
  return Arena::keep(Buffer{.kind = *kind,
                            .name = nameOf(*llvm::cast<clang::NamedDecl>(keeper)).str(),
                            .site = Arena::keep(Site{index.placeOf(source->getSourceRange()),
                                                     nullptr, Arena::keep(allocator.str())}),
                            .isEither = true});
}

void Custody::noteBlank(const Value &tensor) {
  if (const Supply *supply = supplyOf(tensor)) {
    tensors[supply];
    blankTensors.insert(supply);
  }
}

bool Custody::noteElements(const Value &tensor, const Value &pointer) {
  const auto found = tensors.find(supplyOf(tensor));
  if (found == tensors.end() || !pointer.pointsIntoBuffer())
    return false;
  // The same elements, seen as another type, are another buffer.
  if (llvm::any_of(found->second, [&](const auto &view) {
        return view.first != pointer.buffer && !(view.second && state.path).is(0);
      }))
    addUse(UseKind::Lend, tensor, nullptr);
  found->second.emplace_back(pointer.buffer, state.path);
  return blankTensors.contains(found->first);
}

void Custody::noteCapacity(const Location &place, Expr size) {
  const Value before = state.read(context, place, {});
  if (!before.is(Kind::Integer) || !before.number.symbol())
    return;
  for (const Expr test : conjunctsOf(state.path))
    if (test.op() != Op::IsZero && mentions(test, before.number) &&
        !mentions(size, before.number) &&
        llvm::any_of(inputsIn(size), [&](Expr input) { return mentions(test, input); }))
      outgrown.insert(test);
}

bool Custody::isMadeAgain(const Buffer &buffer, Releases::Keeper keeper,
                          const clang::FunctionDecl &root) {
  Expr guard = 0;
  bool isLaunchedWith = false;
  for (const HostEvent &event : timeline.events) {
    if (event.kind == HostEvent::Kind::Allocate && event.buffer == &buffer)
      guard = event.guard;
    if (event.launch)
      event.launch->forEachArgument([&](const Argument &argument, const std::string &) {
        isLaunchedWith |= argument.buffer == &buffer;
      });
  }
  const bool grows =
      llvm::any_of(conjunctsOf(guard), [&](Expr test) { return outgrown.contains(test); });
  return (grows || (guard.is(1) && isLaunchedWith && releases.isPrivate(keeper) &&
                    releases.isOnlyUsedBy(keeper, root))) &&
         !releases.mayBeReleasedBy(keeper, root);
}

void Custody::dropCarelessKeepers(const clang::FunctionDecl &root,
                                  const llvm::DenseMap<int, const clang::VarDecl *> &globals) {
  llvm::DenseSet<const Buffer *> freed;
  for (const HostEvent &event : timeline.events)
    if (event.frees())
      freed.insert(event.buffer);
  llvm::MapVector<Releases::Keeper, llvm::SmallVector<HostUse *, 2>> kept;
  for (auto [use, slot] : llvm::zip(timeline.uses, slots)) {
    const clang::Decl *keeper = slot.field;
    keeper = keeper ? keeper : globals.lookup(slot.cell);
    if (keeper && use.kind >= UseKind::Lend && made.contains(use.buffer) &&
        use.buffer->kind != Buffer::Kind::Pageable && !freed.contains(use.buffer))
      kept[keeper->getCanonicalDecl()].push_back(&use);
  }
  const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&root);
  llvm::DenseSet<Releases::Keeper> madeAgain;
  for (const auto &[keeper, uses] : kept)
    if (!constructor && isMadeAgain(*uses.front()->buffer, keeper, root))
      madeAgain.insert(keeper);
  // A function that makes mostly what lasts sets a program up, and runs once.
  const bool maySetUp = 2 * size_t{madeAgain.size()} < kept.size();
  for (const auto &[keeper, uses] : kept) {
    const clang::Decl *owner = ownerOf(keeper);
    llvm::SmallVector<Releases::Keeper, 8> siblings;
    llvm::copy_if(llvm::make_first_range(kept), std::back_inserter(siblings),
                  [&](Releases::Keeper other) { return ownerOf(other) == owner; });
    const bool isReleased = releases.isReleased(keeper);
    const clang::FunctionDecl *tearDown =
        isReleased ? nullptr : releases.tearDownWithout(keeper, siblings);
    const bool isLostHere =
        constructor ? !isReleased && constructor->getParent()->getCanonicalDecl() == owner &&
                          releases.isPrivate(keeper)
                    : !maySetUp && madeAgain.contains(keeper);
    if (!tearDown && !isLostHere)
      continue;
    for (HostUse *use : uses) {
      use->guard = 0;
      if (tearDown && use->kind == UseKind::Keep)
        use->site = Arena::keep(Site{index.placeOf(tearDown->getLocation())});
    }
  }
}

} // namespace dcu
