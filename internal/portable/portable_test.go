package portable

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

// function is one of ours beside package math's. Those of one argument ignore the second.
type function struct {
	name       string
	ours, std  func(x, y float64) float64
	low, high  float64 // where package math is accurate, for both arguments
	tolerance  float64 // in units of the last place, mostly for package math's own error
	digestHead string
}

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

var functions = []function{
	{"Exp", unary(Exp), unary(math.Exp), -700, 700, 2, "cae2f5a72ae9"},
	{"Expm1", unary(Expm1), unary(math.Expm1), -60, 60, 1, "698204b05040"},
	{"Log", unary(Log), unary(math.Log), 0, 1e6, 1, "f8bf7c461ef4"},
	{"Log2", unary(Log2), unary(math.Log2), 2, 1e6, 2, "e74f633bdf6b"},
	{"Log10", unary(Log10), unary(math.Log10), 2, 1e6, 3, "2def96533cf7"},
	{"Log1p", unary(Log1p), unary(math.Log1p), -1, 100, 1, "58bab35e9e70"},
	{"Pow", Pow, math.Pow, 0, 8, 40, "291e456a2909"},
	{"Cbrt", unary(Cbrt), unary(math.Cbrt), -1e9, 1e9, 1, "98c547c7efff"},
	{"Hypot", Hypot, math.Hypot, -1e3, 1e3, 2, "09309184673c"},
	{"Sin", unary(Sin), unary(math.Sin), -7, 7, 2, "a21a85b83238"},
	{"Cos", unary(Cos), unary(math.Cos), -7, 7, 2, "92ccad450404"},
	{"Tan", unary(Tan), unary(math.Tan), -7, 7, 32, "4506c6407426"},
	{"Asin", unary(Asin), unary(math.Asin), -0.9, 0.9, 4, "1aa9ae2bb5f8"},
	{"Acos", unary(Acos), unary(math.Acos), -0.9, 0.6, 4, "71916d7b4e1a"},
	{"Atan", unary(Atan), unary(math.Atan), -50, 50, 1, "ef473cc6ac32"},
	{"Atan2", Atan2, math.Atan2, -50, 50, 2, "bfb9f07b6067"},
	{"Erfc", unary(Erfc), unary(math.Erfc), -7, 26, 5, "2c973363a81f"},
	{"Erfinv", unary(Erfinv), unary(math.Erfinv), -0.99, 0.99, 10, "8879949ab8a7"},
}

// argument draws from the function's range, often near zero.
func (f function) argument(r *rand.Rand) float64 {
	x := f.low + float64(r.Float64()*(f.high-f.low))
	if f.low <= 0 && r.IntN(3) == 0 {
		return math.Ldexp(x, -r.IntN(60))
	}
	return x
}

func ulpsApart(a, b float64) float64 {
	return math.Abs(a-b) / (math.Nextafter(math.Abs(b), math.Inf(1)) - math.Abs(b))
}

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestAgreesWithPackageMath(t *testing.T) {
	for _, f := range functions {
		r := rand.New(rand.NewPCG(1, 2))
		for range 20_000 {
			x, y := f.argument(r), f.argument(r)
			if got, want := f.ours(x, y), f.std(x, y); !(ulpsApart(got, want) <= f.tolerance) {
				t.Errorf("%s(%v, %v) = %v, and package math gives %v", f.name, x, y, got, want)
				break
			}
		}
	}
}

func TestSpecialCasesAreThoseOfPackageMath(t *testing.T) {
	values := []float64{math.NaN()}
	for _, v := range []float64{0, 0.5, 1, 2, 3, 1000, 1e300, math.MaxFloat64, math.Inf(1)} {
		values = append(values, v, -v)
	}
	for _, f := range functions {
		for _, x := range values {
			for _, y := range values {
				got, want := f.ours(x, y), f.std(x, y)
				if !same(got, want) && (want == 0 || !(math.Abs(got/want-1) < 1e-12)) {
					t.Errorf("%s(%v, %v) = %v, want %v", f.name, x, y, got, want)
				}
			}
		}
	}
}

// A changed digest changes users' charts. Under "make arm64" this shows that the machine does not.
func TestBitsArePinned(t *testing.T) {
	for _, f := range functions {
		r, digest := rand.New(rand.NewPCG(3, 4)), sha256.New()
		for i := range 4000 {
			x, y := f.argument(r), f.argument(r)
			if i%4 == 0 {
				x, y = math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64())
			}
			digest.Write(strconv.AppendFloat(nil, f.ours(x, y), 'x', -1, 64))
		}
		if got := fmt.Sprintf("%.6x", digest.Sum(nil)); got != f.digestHead {
			t.Errorf("%s has the digest %s, want %s", f.name, got, f.digestHead)
		}
	}
}

func TestExactResults(t *testing.T) {
	check := func(what string, n, got, want float64) {
		t.Helper()
		if got != want {
			t.Errorf("%s for %v is %v, want %v", what, n, got, want)
		}
	}
	for n := -307.0; n <= 308; n++ {
		literal, _ := strconv.ParseFloat(fmt.Sprint("1e", n), 64)
		check("10^n", n, Pow(10, n), literal)
		check("log10(10^n)", n, Log10(literal), n)
	}
	for n := -1074.0; n <= 1023; n++ {
		power := math.Ldexp(1, int(n))
		check("2^n", n, Pow(2, n), power)
		check("log2(2^n)", n, Log2(power), n)
	}
	for n := 2.0; n < 1000; n++ {
		for power, exponent := n, 1.0; power < 1<<53; power, exponent = power*n, exponent+1 {
			check("a power", n, Pow(n, exponent), power)
		}
		check("a power of 1.5", n, Pow(n*n, 1.5), n*n*n)
		check("a cube root", n, Cbrt(-n*n*n), -n)
		check("a hypotenuse", n, Hypot(3*n, 4*n), 5*n)
	}
}

// The true values, rounded once, at arguments that are familiar or hard.
func TestKnownValues(t *testing.T) {
	for i, c := range [][2]float64{
		{Exp(1), math.E},
		{Exp(-745), 5e-324},
		{Log(math.E), 1},
		{Log(10), math.Ln10},
		{Log(5e-324), -1074 * math.Ln2},
		{Sin(math.Pi), 1.2246467991473532e-16},
		{Sin(0.5235987755982988), 0.49999999999999994},
		{Sin(1e22), -0.8522008497671888},
		{Cos(math.Pi / 2), 6.123233995736766e-17},
		{Cos(math.Ldexp(6381956970095103, 797)), -4.687165924254628e-19},
		{Tan(math.Pi / 4), 0.9999999999999999},
		{Tan(math.Pi / 2), 1.633123935319537e16},
		{Atan(1), math.Pi / 4},
		{Asin(1), math.Pi / 2},
		{Acos(-1), math.Pi},
		{Hypot(3e-320, 4e-320), 5e-320},
		{Erfc(0), 1},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d is %v, want %v", i, c[0], c[1])
		}
	}
}

func TestSincosIsSinAndCos(t *testing.T) {
	for _, x := range []float64{math.Copysign(0, -1), 1e-300, 0.7, -4, 1e15, math.Inf(1)} {
		if sin, cos := Sincos(x); !same(sin, Sin(x)) || !same(cos, Cos(x)) {
			t.Errorf("Sincos(%v) = %v, %v", x, sin, cos)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, f := range functions {
		r := rand.New(rand.NewPCG(5, 6))
		var arguments [257]float64
		for i := range arguments {
			arguments[i] = f.argument(r)
		}
		run := func(name string, call func(x, y float64) float64) {
			b.Run(f.name+"/"+name, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					call(arguments[i&255], arguments[i&255+1])
				}
			})
		}
		run("portable", f.ours)
		run("math", f.std)
	}
}

func TestInt(t *testing.T) {
	for x, want := range map[float64]int{2.9: 2, -2.9: -2, 1e30: math.MaxInt32, math.Inf(-1): -math.MaxInt32, math.NaN(): 0} {
		if got := Int(x); got != want {
			t.Errorf("Int(%v) = %d, want %d", x, got, want)
		}
	}
}
