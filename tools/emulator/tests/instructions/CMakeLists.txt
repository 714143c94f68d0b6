set(generated "${CMAKE_CURRENT_BINARY_DIR}/forms.inc" "${CMAKE_CURRENT_BINARY_DIR}/operands.bin")
add_custom_command(OUTPUT ${generated}
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" "${CMAKE_CURRENT_BINARY_DIR}"
  DEPENDS generate.py asynchronous.py forms.py fusion.py operands.py patterns.py VERBATIM)
add_custom_target(emulator-instruction-forms DEPENDS ${generated})

foreach(program registers textures surfaces matrices misuse)
  emulator_test_program(${program} ${program}.cu OPTIONS "-I${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
emulator_test_program(unsupported unsupported.cu OPTIONS -arch=sm_90a)
add_dependencies(emulator-registers emulator-instruction-forms)

emulator_python_test("instructions give a GPU's results" test_instructions.py)
