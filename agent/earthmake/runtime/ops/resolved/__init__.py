"""Operations as jobs call them, once the compiler has resolved what a plan gives by name."""
