// Input for `shown-dumps`: kernels that call functions, and a host that uses globals.
#pairs = affine_map<(d0) -> (d0 * 2)>
module attributes {gpu.container_module} {
  memref.global "private" constant @weights : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
  memref.global "private" @total : memref<f32> = dense<0.0>
  func.func private @report(f32) -> f32

  func.func @decay(%in: memref<128xf32>, %out: memref<128xf32>, %step: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c128, %sy = %c1, %sz = %c1) {
      %value = memref.load %in[%tx] : memref<128xf32>
      %start = math.exp %value : f32
      %sum = scf.for %i = %c0 to %tx step %c1 iter_args(%so_far = %start) -> f32 {
        %next = arith.addf %so_far, %step : f32
        scf.yield %next : f32
      }
      gpu.printf "sum = %f\n", %sum : f32
      memref.store %sum, %out[%tx] : memref<128xf32>
      gpu.terminator
    }
    return
  }

  func.func @gather(%in: memref<128xf32>, %out: memref<128xf32>) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
      %place = affine.apply #pairs(%tx)
      %value = memref.load %in[%place] : memref<128xf32>
      %squared = func.call @square(%value) : (f32) -> f32
      gpu.barrier
      memref.store %squared, %out[%tx] : memref<128xf32>
      gpu.terminator
    }
    return
  }

  func.func @main(%a: memref<128xf32>, %b: memref<128xf32>) -> f32 {
    %weights = memref.get_global @weights : memref<4xf32>
    %total = memref.get_global @total : memref<f32>
    affine.for %i = 0 to 2 {
      %weight = affine.load %weights[%i * 2] : memref<4xf32>
      func.call @decay(%a, %b, %weight) : (memref<128xf32>, memref<128xf32>, f32) -> ()
      func.call @gather(%b, %a) : (memref<128xf32>, memref<128xf32>) -> ()
    }
    %sum = memref.load %total[] : memref<f32>
    %callee = func.constant @square : (f32) -> f32
    %squared = func.call_indirect %callee(%sum) : (f32) -> f32
    %result = func.call @report(%squared) : (f32) -> f32
    return %result : f32
  }

  func.func private @square(%x: f32) -> f32 {
    %y = arith.mulf %x, %x : f32
    return %y : f32
  }
}
