#include "counter.hpp"
#include "script_interface/dispatch/root_dispatcher.hpp"
#include "script_interface/dispatch/server.hpp"

#include <gtest/gtest.h>

#include <boost/mpi/collectives.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <functional>
#include <thread>
#include <vector>

namespace doppio::script::testing {
namespace {

template <class T> std::vector<T> from_all_ranks(T value) {
  std::vector<T> values;
  boost::mpi::all_gather(boost::mpi::communicator(), value, values);
  return values;
}

/// Runs a script on rank 0, which the other ranks serve.
class Ranks : public ::testing::Test {
 protected:
  Ranks() {
    add_counter_class(registry)
        .method({"totals", "", Dispatch::collective},
                [](Counter& self) { return from_all_ranks(self.total); })
        .method({"alive", "", Dispatch::collective},
                [](Counter&) { return from_all_ranks(Counter::alive); })
        .method({"mark_root", "", Dispatch::root}, [](Counter& self) { self.total = 99; })
        .method({"set_prepared",
                 "",
                 Dispatch::replicated,
                 {{"total", ""}},
                 [](Object*, List& arguments) { arguments[0] = 2 * arguments[0].as<double>(); }},
                [](Counter& self, double total) { self.total = total; })
        .method({"fail_on", "", Dispatch::collective, {{"rank", ""}}},
                [](Counter&, int rank) {
                  if (boost::mpi::communicator().rank() == rank)
                    fail(ErrorKind::simulation, "on ", rank);
                })
        // Rank 0 leaves the others waiting for it inside the call.
        .method({"desert", "", Dispatch::collective}, [](Counter&) {
          if (boost::mpi::communicator().rank() == 0) fail(ErrorKind::internal, "deserted");
          boost::mpi::communicator().barrier();
        });
  }

  void SetUp() override {
    if (!boost::mpi::environment::initialized()) GTEST_SKIP() << "needs the launcher";
  }

  void script(std::function<void()> const& body) {
    if (world.rank() != 0) {
      serve(registry, world);
      return;
    }
    RootDispatcher root(world);
    dispatcher = &root;
    EXPECT_NO_THROW(body());
    root.stop();
    EXPECT_EQ(error_of([&] { make(0); }).kind(), ErrorKind::invalid_state);
  }

  ObjectRef make(double start) const {
    return dispatcher->call(*registry.find("Counter").constructor, nullptr, {start})
        .as<ObjectRef>();
  }
  Value call(ObjectRef const& self, char const* name, List arguments = {}) const {
    return dispatcher->call(self->class_info().method(name), self.get(), std::move(arguments));
  }
  std::vector<double> ask(ObjectRef const& self, char const* name) const {
    return decode<std::vector<double>>(to_array(call(self, name), Dtype::real, name));
  }
  std::vector<double> everywhere(double value) const {
    return std::vector<double>(world.size(), value);
  }

  boost::mpi::communicator world;
  Registry registry;
  Dispatcher* dispatcher = nullptr;
};

TEST_F(Ranks, ReplayQueuedCallsInOrder) {
  script([&] {
    ObjectRef const counter = make(1);
    call(counter, "set_prepared", {3});
    // Enough to pass the length at which the queue is sent by itself.
    for (int i = 0; i < 30'000; ++i) call(counter, "add", {List{1, 1}});
    EXPECT_EQ(ask(counter, "totals"), everywhere(60'006));
  });
}

TEST_F(Ranks, GetBorrowedArraysAsTheyWereAtTheCall) {
  script([&] {
    for (std::size_t const size : {0, 5, 100'000}) {
      ObjectRef const counter = make(0);
      std::vector<double> terms(size, 1);
      call(counter, "add", {Array::borrow(Dtype::real, {size}, terms.data())});
      std::ranges::fill(terms, 7);
      EXPECT_EQ(ask(counter, "totals"), everywhere(static_cast<double>(size)));
    }
  });
}

TEST_F(Ranks, NeverSeeRootCallsOrRefusedOnes) {
  script([&] {
    ObjectRef const counter = make(1);
    EXPECT_THROW(call(counter, "add", {List{1, 1}, -1}), Error);
    EXPECT_THROW(make(-1), Error);
    call(counter, "mark_root");
    std::vector<double> expected = everywhere(1);
    expected.front() = 99;
    EXPECT_EQ(ask(counter, "totals"), expected);
  });
}

TEST_F(Ranks, ReleaseAnObjectWithItsLastReference) {
  script([&] {
    ObjectRef const observer = make(0);
    ObjectRef holder = make(0);
    call(holder, "hold", {make(0)});
    EXPECT_EQ(ask(observer, "alive"), everywhere(3));
    std::thread([&] { holder.reset(); }).join();
    EXPECT_EQ(ask(observer, "alive"), everywhere(1));
  });
}

TEST_F(Ranks, ReportAFailureOfAnyOneAndGoOn) {
  script([&] {
    ObjectRef const counter = make(1);
    for (int rank = 0; rank < world.size(); ++rank) {
      Error const error = error_of([&] { call(counter, "fail_on", {rank}); });
      EXPECT_EQ(error.kind(), ErrorKind::simulation);
      EXPECT_EQ(error.what(), concat("on ", rank));
      EXPECT_EQ(ask(counter, "totals"), everywhere(1));
    }
  });
}

// It ends the job, so CTest runs it alone and looks for the message.
TEST_F(Ranks, DISABLED_AbortRatherThanHang) {
  script([&] { call(make(0), "desert"); });
}

}  // namespace
}  // namespace doppio::script::testing
