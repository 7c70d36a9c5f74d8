// Uses the library's templates as most programs do. Loading an instantiation from the precompiled
// header is several times quicker than making it.
#pragma once

namespace __dcu {

template <class T> void useVector() {
  std::vector<T> a, b(1), c(1, T()), d(b);
  a = b;
  a.resize(c.size());
  a.push_back(d.data()[0]);
  for (T &element : a)
    element = b[0];
  for (const T &element : static_cast<const std::vector<T> &>(a))
    b[0] = element;
  std::fill(a.begin(), a.begin() + (a.end() - a.begin()), T());
  std::unique_ptr<T[]> owner(new T[1]);
  owner.get()[0] = std::numeric_limits<T>::max();
}

template <class Unit, class Elapsed> void useUnit(Elapsed elapsed) {
  std::cout << std::chrono::duration_cast<std::chrono::duration<int64_t, Unit>>(elapsed).count();
  std::cout << std::chrono::duration<double, Unit>(elapsed).count();
  std::cout << std::chrono::duration<float, Unit>(elapsed).count();
}

template <class Clock> void useClock() {
  auto start = Clock::now();
  auto elapsed = Clock::now() - start;
  useUnit<std::nano>(elapsed);
  useUnit<std::micro>(elapsed);
  useUnit<std::milli>(elapsed);
  useUnit<std::ratio<1>>(elapsed);
}

template <class Engine> void useEngine() {
  Engine engine(1);
  std::uniform_real_distribution<float>(0, 1)(engine);
  std::uniform_real_distribution<double>(0, 1)(engine);
  std::uniform_int_distribution<int>(0, 1)(engine);
  std::normal_distribution<float>(0, 1)(engine);
}

inline void useCommonTemplates() {
  useVector<char>();
  useVector<unsigned char>();
  useVector<int>();
  useVector<unsigned>();
  useVector<long>();
  useVector<unsigned long>();
  useVector<float>();
  useVector<double>();
  useClock<std::chrono::steady_clock>();
  useClock<std::chrono::system_clock>();
  useEngine<std::mt19937>();
  useEngine<std::default_random_engine>();
  std::vector<std::string> words(1, std::string("a") + "b" + std::to_string(1));
  std::ostringstream text;
  text << words[0] << "c" << 'd' << 1 << 1.0 << std::setw(1) << std::endl;
  std::ifstream("e") >> words[0];
}

} // namespace __dcu
