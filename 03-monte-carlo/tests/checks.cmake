lab_baselines(cpu library)
lab_sanitize(memcheck racecheck initcheck synccheck ARGS --n 10003)

lab_trap(no-offset SHOWS "estimate is 2.6[0-9]*, and the integral is 3.6"
         FIX "x = (right" "x = left + (right")
lab_trap(wrong-integrand SHOWS "0.94[0-9]* .- .*the integral is 1.045301" FIX "y += x" "y += sqrt(x)")
lab_trap(float-total SHOWS "have a mean of 99[0-9]" FIX "float total" "double total")
lab_trap(host-function-pointer EMULATOR "host_function_pointer.cu:[0-9]+: error: .*function"
         GPU "cudaDeviceSynchronize.. failed: .*(illegal|invalid)"
         FIX "(&square," "(Square{},")

# Thousands of small runs. The same kernels are run in checking mode by the tests of edge sizes.
lab_unchecked("coverage of")
