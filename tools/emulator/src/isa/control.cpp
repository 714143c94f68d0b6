// Branches, calls and returns, which the engine carries out itself (see Flow), and the
// instructions that stop or pause a thread.
#include "engine/builtins.hpp"
#include "engine/describe.hpp"
#include "engine/function_builder.hpp"
#include "engine/grid.hpp"
#include "isa/isa.hpp"
#include "support/names.hpp"
#include "support/text.hpp"

namespace emulator::isa {
namespace {

void trap(Warp&, const Instruction&, Mask) { throw GridFailure{Fault::trap}; }

void sleep(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.block.cycles += 2 * warp.value(instruction.in[0], first_lane(lanes));  // at about 2 GHz
  warp.polled = true;
}

void call_missing(Warp& warp, const Instruction& instruction, Mask /*lanes*/) {
  const CallSite& site = warp.frame->code.calls[instruction.immediate];
  throw Unsupported{"the device function " + function_name(site.name),
                    user_line(warp, instruction)};
}

Execute with_flow(Decoder& decoder, Flow flow) {
  decoder.take("uni");
  decoder.instruction.flow = flow;
  return do_nothing;
}

Execute decode_indexed_branch(Decoder& decoder) {
  FunctionBuilder& function = decoder.function();
  decoder.take("idx");
  decoder.input(0, Type::u32);
  std::vector<std::uint64_t> targets;
  for (const ptx::Operand& target : function.label(decoder.operand(1).name).targets) {
    targets.push_back(function.label(target.name).statement);
  }
  decoder.instruction.immediate = function.code().branch_tables.size();
  function.code().branch_tables.push_back(std::move(targets));
  return with_flow(decoder, Flow::indexed_branch);
}

// call (results), function, (arguments), prototype; all but the function may be absent.
Execute decode_call(Decoder& decoder) {
  FunctionBuilder& function = decoder.function();
  std::size_t next = 0;
  const auto take_list = [&] {
    std::vector<std::size_t> locals;
    if (next < decoder.operand_count() && decoder.operand(next).kind == ptx::Operand::Kind::list) {
      for (const auto& part : decoder.operand(next++).parts)
        locals.push_back(function.local_index(part.name));
    }
    return locals;
  };
  CallSite site;
  site.results = take_list();
  const ptx::Operand& callee = decoder.operand(next++);
  site.arguments = take_list();
  site.name = callee.name;
  const bool is_indirect = function.find_register(callee.name).has_value();
  const auto& builtins = function.program().builtins;
  if (const auto found = builtins.find(callee.name); found != builtins.end()) {
    site.builtin = found->second;
  } else if (!is_indirect) {
    site.callee = function.function().module->function(callee.name);
  }
  Instruction& instruction = decoder.instruction;
  instruction.immediate = function.code().calls.size();
  function.code().calls.push_back(site);

  if (is_indirect) {
    decoder.input(callee, Type::u64);
  } else if (site.callee != nullptr) {
    instruction.in.push_back(function.constant(site.callee->address, 8));
  } else {
    decoder.take("uni");
    if (site.builtin.call == nullptr) return call_missing;
    instruction.memory.route = MemoryEffect::Route::builtin;
    instruction.ordering = site.builtin.ordering;
    return call_builtin;
  }
  return with_flow(decoder, Flow::call);
}

}  // namespace

Execute decode_control(Decoder& decoder) {
  const std::string_view name = decoder.name();
  if (name == "bra") {
    decoder.instruction.immediate = decoder.function().label(decoder.operand(0).name).statement;
    return with_flow(decoder, Flow::branch);
  }
  if (name == "brx") return decode_indexed_branch(decoder);
  if (name == "call") return decode_call(decoder);
  if (name == "ret") return with_flow(decoder, Flow::ret);
  if (name == "exit") return with_flow(decoder, Flow::exit);
  if (name == "trap" || name == "brkpt") return trap;
  // A kernel starts only when the one before has ended, even if it is allowed to overlap it.
  if (name == "griddepcontrol" && decoder.take_one_of({"wait", "launch_dependents"}))
    return do_nothing;
  if (name != "nanosleep") return nullptr;
  decoder.input(0, decoder.take_type());
  return sleep;
}

}  // namespace emulator::isa
