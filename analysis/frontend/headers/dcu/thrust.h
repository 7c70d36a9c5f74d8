// Thrust. Containers and pointers are declared closely, since kernels get their buffers from them;
// algorithms take any arguments.
#pragma once

#include <algorithm>
#include <complex>
#include <functional>
#include <iostream>
#include <iterator>
#include <random>
#include <system_error>
#include <tuple>
#include <vector>

#define THRUST_VERSION 200300

namespace thrust {

using std::abs;
using std::advance;
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::complex;
using std::conj;
using std::distance;
using std::divides;
using std::equal_to;
using std::exp;
using std::get;
using std::greater;
using std::greater_equal;
using std::less;
using std::less_equal;
using std::logical_and;
using std::logical_not;
using std::logical_or;
using std::make_pair;
using std::make_tuple;
using std::max;
using std::min;
using std::minus;
using std::modulus;
using std::multiplies;
using std::negate;
using std::next;
using std::norm;
using std::not_equal_to;
using std::pair;
using std::plus;
using std::polar;
using std::prev;
using std::sqrt;
using std::system_error;
using std::tie;
using std::tuple;
using std::tuple_element;
using std::tuple_size;

template <class T> __DCU_HD void swap(T &a, T &b) {
  T first = a;
  a = b;
  b = first;
}
template <class A, class R> struct unary_function {
  typedef A argument_type;
  typedef R result_type;
};
template <class A, class B, class R> struct binary_function {
  typedef R result_type;
};
template <class T = void> struct identity {
  template <class U> __DCU_HD U operator()(U a) const { return a; }
};
template <class T = void> struct square {
  template <class U> __DCU_HD U operator()(U a) const { return a * a; }
};
template <class T = void> struct minimum {
  template <class U> __DCU_HD U operator()(U a, U b) const { return b < a ? b : a; }
};
template <class T = void> struct maximum {
  template <class U> __DCU_HD U operator()(U a, U b) const { return a < b ? b : a; }
};

inline namespace random {
struct default_random_engine {
  __DCU_HD default_random_engine(unsigned seed = 1);
  __DCU_HD void seed(unsigned value = 1);
  __DCU_HD void discard(unsigned long long count);
  __DCU_HD unsigned operator()();
};
typedef default_random_engine minstd_rand;
template <class T> struct __Distribution {
  __DCU_HD __Distribution(T = T(), T = T());
  template <class Engine> __DCU_HD T operator()(Engine &);
};
template <class T = int> using uniform_int_distribution = __Distribution<T>;
template <class T = double> using uniform_real_distribution = __Distribution<T>;
template <class T = double> using normal_distribution = __Distribution<T>;
} // namespace random

struct __Policy {
  __DCU_HD __Policy on(hipStream_t) const;
  template <class Allocator> __DCU_HD __Policy operator()(Allocator &&) const;
};
constexpr __Policy host, device, seq;
namespace cuda {
constexpr __Policy par, par_nosync;
}
namespace hip = cuda;

template <class Self, class T> struct __Iterator {
  typedef typename std::remove_const<T>::type value_type;
  typedef ptrdiff_t difference_type;
  typedef T *pointer;
  typedef T &reference;
  typedef std::random_access_iterator_tag iterator_category;
  __DCU_HD T &operator*() const;
  __DCU_HD T &operator[](ptrdiff_t) const;
  __DCU_HD Self operator+(ptrdiff_t) const;
  __DCU_HD Self operator-(ptrdiff_t) const;
  __DCU_HD ptrdiff_t operator-(const __Iterator &) const;
  __DCU_HD Self &operator+=(ptrdiff_t);
  __DCU_HD Self &operator++();
  __DCU_HD Self operator++(int);
  __DCU_HD Self &operator--();
  __DCU_HD bool operator==(const __Iterator &) const;
  __DCU_HD bool operator!=(const __Iterator &) const;
  __DCU_HD bool operator<(const __Iterator &) const;
};
template <class I> struct iterator_value {
  typedef typename std::iterator_traits<I>::value_type type;
};
template <class I> struct iterator_difference {
  typedef ptrdiff_t type;
};
template <class I> using __Value = typename std::iterator_traits<I>::value_type;
using std::iterator_traits;

template <class T> struct device_ptr : __Iterator<device_ptr<T>, T> {
  T *raw;
  __DCU_HD device_ptr(T *pointer = nullptr) : raw(pointer) {}
  template <class U> __DCU_HD device_ptr(const device_ptr<U> &other) : raw((T *)other.raw) {}
  __DCU_HD T *get() const { return raw; }
  __DCU_HD device_ptr operator+(ptrdiff_t count) const { return raw + count; }
};
template <> struct device_ptr<void> {
  void *raw;
  __DCU_HD void *get() const { return raw; }
};
template <class T> __DCU_HD device_ptr<T> device_pointer_cast(T *pointer) { return pointer; }
template <class T> __DCU_HD T *raw_pointer_cast(T *pointer) { return pointer; }
template <class T> __DCU_HD T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.raw; }
template <class T = void> device_ptr<T> device_malloc(size_t count);
template <class T> void device_free(device_ptr<T>);

#define __DCU_THRUST_VECTOR(name, Pointer)                                                         \
  template <class T, class Allocator = void> class name {                                          \
  public:                                                                                          \
    typedef T value_type;                                                                          \
    typedef size_t size_type;                                                                      \
    typedef Pointer<T> iterator, pointer;                                                          \
    typedef Pointer<const T> const_iterator;                                                       \
    name();                                                                                        \
    explicit name(size_t count);                                                                   \
    name(size_t count, const T &value);                                                            \
    name(std::initializer_list<T> values);                                                         \
    template <class I, class = __Value<I>> name(I first, I last);                                  \
    template <class Other, class = typename Other::iterator> name(const Other &);                  \
    ~name();                                                                                       \
    size_t size() const;                                                                           \
    size_t capacity() const;                                                                       \
    bool empty() const;                                                                            \
    void resize(size_t count, const T &value = T());                                               \
    void reserve(size_t count);                                                                    \
    void clear();                                                                                  \
    void shrink_to_fit();                                                                          \
    void swap(name &);                                                                             \
    void push_back(const T &);                                                                     \
    template <class A, class B> void assign(A, B);                                                 \
    template <class... Positions> iterator erase(Positions...);                                    \
    template <class... Arguments> iterator insert(Arguments...);                                   \
    T &operator[](size_t) const;                                                                   \
    T &front() const;                                                                              \
    T &back() const;                                                                               \
    iterator data();                                                                               \
    iterator begin();                                                                              \
    iterator end();                                                                                \
    const_iterator data() const;                                                                   \
    const_iterator begin() const;                                                                  \
    const_iterator end() const;                                                                    \
    const_iterator cbegin() const;                                                                 \
    const_iterator cend() const;                                                                   \
    template <class Other> bool operator==(const Other &) const;                                   \
  }
template <class T> using __HostPointer = T *;
__DCU_THRUST_VECTOR(device_vector, device_ptr);
__DCU_THRUST_VECTOR(host_vector, __HostPointer);
__DCU_THRUST_VECTOR(universal_vector, device_ptr);

template <class T> struct __Fancy : __Iterator<__Fancy<T>, T> {
  template <class... Arguments> __DCU_HD explicit __Fancy(Arguments...);
};
template <class Iterators> struct __Zipped;
template <class... I> struct __Zipped<tuple<I...>> {
  typedef tuple<__Value<I>...> Type;
};
template <class F, class I>
using __Result =
    typename std::decay<decltype(std::declval<F>()(std::declval<__Value<I> &>()))>::type;
template <class T, class...> using counting_iterator = __Fancy<T>;
template <class T, class...> using constant_iterator = __Fancy<T>;
template <class = void> using discard_iterator = __Fancy<int>;
template <class I> using reverse_iterator = __Fancy<__Value<I>>;
template <class I, class> using permutation_iterator = __Fancy<__Value<I>>;
template <class F, class I, class...> using transform_iterator = __Fancy<__Result<F, I>>;
template <class Iterators> using zip_iterator = __Fancy<typename __Zipped<Iterators>::Type>;
template <class T> __DCU_HD __Fancy<T> make_counting_iterator(T);
template <class T> __DCU_HD __Fancy<T> make_constant_iterator(T);
__DCU_HD __Fancy<int> make_discard_iterator();
template <class I> __DCU_HD reverse_iterator<I> make_reverse_iterator(I);
template <class I, class J> __DCU_HD permutation_iterator<I, J> make_permutation_iterator(I, J);
template <class I, class F> __DCU_HD transform_iterator<F, I> make_transform_iterator(I, F);
template <class... I> __DCU_HD zip_iterator<tuple<I...>> make_zip_iterator(tuple<I...>);
template <class A, class B, class... I>
__DCU_HD zip_iterator<tuple<A, B, I...>> make_zip_iterator(A, B, I...);

/// The type of an algorithm's argument at `Index`, not counting an execution policy.
template <size_t Index, class First, class... Rest>
using __At = typename std::tuple_element<Index + std::is_same<First, __Policy>::value,
                                         tuple<First, Rest...>>::type;
template <size_t Index, class... A> struct __Argument;
template <size_t Index, class First, class... Rest> struct __Argument<Index, First, Rest...> {
  typedef __At<Index, First, Rest...> Type;
};
#define __DCU_AT(index) typename __Argument<index, A...>::Type
/// The output of an algorithm that may take a stencil or a second input: its last argument but one.
#define __DCU_OUTPUT typename std::tuple_element<sizeof...(A) - 2, tuple<A...>>::type
#define __DCU_ALGORITHM(name, ...) template <class... A> __DCU_HD __VA_ARGS__ name(A...)

__DCU_ALGORITHM(fill, void);
__DCU_ALGORITHM(generate, void);
__DCU_ALGORITHM(sequence, void);
__DCU_ALGORITHM(tabulate, void);
__DCU_ALGORITHM(sort, void);
__DCU_ALGORITHM(stable_sort, void);
__DCU_ALGORITHM(sort_by_key, void);
__DCU_ALGORITHM(stable_sort_by_key, void);
__DCU_ALGORITHM(reverse, void);
__DCU_ALGORITHM(replace, void);
__DCU_ALGORITHM(replace_if, void);
__DCU_ALGORITHM(scatter, void);
__DCU_ALGORITHM(scatter_if, void);
__DCU_ALGORITHM(shuffle, void);
__DCU_ALGORITHM(uninitialized_fill, void);
__DCU_ALGORITHM(all_of, bool);
__DCU_ALGORITHM(any_of, bool);
__DCU_ALGORITHM(none_of, bool);
__DCU_ALGORITHM(equal, bool);
__DCU_ALGORITHM(is_sorted, bool);
__DCU_ALGORITHM(binary_search, bool);
__DCU_ALGORITHM(count, ptrdiff_t);
__DCU_ALGORITHM(count_if, ptrdiff_t);
__DCU_ALGORITHM(fill_n, __DCU_AT(0));
__DCU_ALGORITHM(for_each, __DCU_AT(0));
__DCU_ALGORITHM(for_each_n, __DCU_AT(0));
__DCU_ALGORITHM(find, __DCU_AT(0));
__DCU_ALGORITHM(find_if, __DCU_AT(0));
__DCU_ALGORITHM(min_element, __DCU_AT(0));
__DCU_ALGORITHM(max_element, __DCU_AT(0));
__DCU_ALGORITHM(remove, __DCU_AT(0));
__DCU_ALGORITHM(remove_if, __DCU_AT(0));
__DCU_ALGORITHM(unique, __DCU_AT(0));
__DCU_ALGORITHM(partition, __DCU_AT(0));
__DCU_ALGORITHM(stable_partition, __DCU_AT(0));
__DCU_ALGORITHM(lower_bound, __DCU_AT(0));
__DCU_ALGORITHM(upper_bound, __DCU_AT(0));
__DCU_ALGORITHM(copy, __DCU_AT(2));
__DCU_ALGORITHM(copy_n, __DCU_AT(2));
__DCU_ALGORITHM(copy_if, __DCU_OUTPUT);
__DCU_ALGORITHM(remove_copy_if, __DCU_OUTPUT);
__DCU_ALGORITHM(unique_copy, __DCU_AT(2));
__DCU_ALGORITHM(transform, __DCU_OUTPUT);
__DCU_ALGORITHM(transform_if, __DCU_AT(2));
__DCU_ALGORITHM(inclusive_scan, __DCU_AT(2));
__DCU_ALGORITHM(exclusive_scan, __DCU_AT(2));
__DCU_ALGORITHM(transform_inclusive_scan, __DCU_AT(2));
__DCU_ALGORITHM(transform_exclusive_scan, __DCU_AT(2));
__DCU_ALGORITHM(adjacent_difference, __DCU_AT(2));
__DCU_ALGORITHM(gather, __DCU_AT(3));
__DCU_ALGORITHM(inclusive_scan_by_key, __DCU_AT(3));
__DCU_ALGORITHM(exclusive_scan_by_key, __DCU_AT(3));
__DCU_ALGORITHM(transform_reduce, __DCU_AT(3));
__DCU_ALGORITHM(inner_product, __DCU_AT(3));
__DCU_ALGORITHM(merge, __DCU_AT(4));
__DCU_ALGORITHM(set_union, __DCU_AT(4));
__DCU_ALGORITHM(set_intersection, __DCU_AT(4));
__DCU_ALGORITHM(set_difference, __DCU_AT(4));
__DCU_ALGORITHM(reduce, __Value<__DCU_AT(0)>);
__DCU_ALGORITHM(minmax_element, pair<__DCU_AT(0), __DCU_AT(0)>);
__DCU_ALGORITHM(unique_by_key, pair<__DCU_AT(0), __DCU_AT(2)>);
__DCU_ALGORITHM(reduce_by_key, pair<__DCU_AT(3), __DCU_AT(4)>);
__DCU_ALGORITHM(unique_by_key_copy, pair<__DCU_AT(3), __DCU_AT(4)>);

} // namespace thrust
