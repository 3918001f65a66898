// The graph of one strongly connected component, whose successors are solved.
#pragma once

#include <cellwise/mdp/detail/any_model.hpp>
#include <cellwise/mdp/detail/check.hpp>
#include <cellwise/mdp/detail/graph/closed_set.hpp>
#include <cellwise/mdp/detail/graph/end_components.hpp>
#include <cellwise/mdp/detail/graph/partition.hpp>
#include <cellwise/mdp/detail/graph/reachability.hpp>
#include <cellwise/mdp/detail/graph/row_kind.hpp>
#include <cellwise/mdp/detail/graph/transition_graph.hpp>
#include <cellwise/mdp/detail/heartbeat.hpp>
#include <cellwise/mdp/detail/proof/enclosure.hpp>
#include <cellwise/mdp/detail/tolerance.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cellwise::mdp::detail {

enum class RowUse : std::uint8_t {
    kept,
    costless,  ///< Kept. It also earns nothing and stays in the component, so it may be part of an end component.
    idle,      ///< It earns nothing and stays in its node, so to keep to it is to rest.
    forbidden, ///< It may be worth minus infinity, or it stays in its node to no purpose.
};

/// What one pass over a component's rows finds.
struct Survey {
    std::size_t rows = 0;
    std::size_t transitions = 0;
    bool can_exit = false;
    bool has_costless_rows = false;
    bool borders_trap = false;  // some row may lead to a value of minus infinity
    bool may_gain = false;      // at gamma = 1, some row that stays in the component has a positive reward
    bool may_lose = false;      // some reward or successor's value is negative
    double exit_error = 0.0;    // the largest error of a successor
    double exit_share = 0.0;    // the same, as a share of that successor's tolerance
    double exit_size = 0.0;     // the largest sum of an exit's reward and value, in magnitude
    std::vector<Index> seeds{}; // the states with the best exit, or the best reward if there is no exit
};

/// At gamma = 1 it sets aside the states that cannot avoid a trap, and merges each end component of zero reward into
/// one node. Otherwise a node is a state.
///
/// It is also a `Model` of its members, in which a move to another component ends the episode and earns that value.
class Component {
    struct LocalRow {
        const Component* component = nullptr;
        SignedRow whole{};

        Outcome operator()(std::size_t at) const {
            const auto [probability, next, reward, done] = whole(at);
            if (!done && component->index[next] != no_index) {
                return {probability, component->index[next], reward, false};
            }
            return {probability, 0, reward + (done ? 0.0 : component->known_.gamma * component->known_.value[next]),
                    true};
        }
    };

public:
    Component(Enclosure& known, Tolerance tolerance, Heartbeat& heartbeat)
        : index(known.value.size(), no_index), use(known.table.row_reward.size()), known_(known), table_(known.table),
          tolerance_(tolerance), heartbeat_(heartbeat) {}

    /// Returns false if a value may be plus infinity, or undefined.
    bool load(std::span<const Index> states) {
        for (const Index state : members) {
            index[state] = no_index;
        }
        members.assign(states.begin(), states.end());
        number_members();
        // In the model's own order, each pass over a large component reads memory in order.
        constexpr std::size_t most_states_per_member = 16;
        if (members.size() * most_states_per_member > index.size()) {
            for (Index state = 0, count = 0; state < index.size(); ++state) {
                if (index[state] != no_index) {
                    members[index[state] = count++] = state;
                }
            }
        }
        graph_.reset();
        merged_ = false;
        if (!take_survey()) {
            return false;
        }
        const bool may_trap = known_.gamma == 1.0 && (survey.borders_trap || !survey.can_exit);
        const Flags cycling = survey.has_costless_rows ? rows_that_may_cycle() : Flags{};
        if (may_trap || !cycling.empty()) {
            graph_.emplace(AnyModel(*this), 1.0, heartbeat_, may_trap ? Flags{} : cycling);
        }
        if (!cycling.empty()) {
            Partition nodes(graph_->states());
            merge_end_components(*graph_, cycling, nodes);
            if (!merge(nodes, RowUse::idle)) {
                return false;
            }
        }
        const bool usable = !may_trap || set_aside_traps();
        if (!merged_) {
            graph_.reset();
        }
        return usable;
    }

    /// Also merges the neighbours for which `level(state, other)` is true. An agent may then move freely between them,
    /// so the values can only rise. No row may gain, and no policy can be chosen afterwards.
    template <std::predicate<Index, Index> Level>
    void merge_plateaus(const Level& level) {
        number_members();
        const Flags costless = rows_that_are(RowUse::costless);
        graph_.emplace(AnyModel(*this), 1.0, heartbeat_, costless);
        Partition nodes(graph_->states());
        for (Index i = 0; i < members.size(); ++i) {
            nodes.merge(i, merged_ ? index[next_in_node_[members[i]]] : i);
            for (const Index row : graph_->rows_into(i)) {
                if (level(members[i], members[graph_->owner(row)])) {
                    nodes.merge(i, graph_->owner(row));
                }
            }
        }
        merge_end_components(*graph_, costless, nodes);
        merge(nodes, RowUse::forbidden);
        graph_.reset();
    }

    /// Calls `visit` with each state of the node that `state` is in.
    template <class Visit>
    void for_node_states(Index state, const Visit& visit) const {
        Index member = state;
        do {
            visit(member);
            member = merged_ ? next_in_node_[member] : state;
        } while (member != state);
    }

    /// Gives the node of `state` the row, or has it rest if that is `no_index`. `complete_policy` must follow.
    void choose(Index state, Index row) {
        for_node_states(state, [&](Index member) {
            const auto first = use.begin() + table_.first_row[member];
            const auto end = use.begin() + table_.first_row[member + 1];
            const bool owns = row >= table_.first_row[member] && row < table_.first_row[member + 1];
            known_.policy[member] =
                static_cast<std::size_t>((owns ? use.begin() + row : std::find(first, end, RowUse::idle)) - first);
        });
    }

    /// The other states of a merged node head for the one whose row it takes.
    void complete_policy() {
        if (!merged_) {
            return;
        }
        number_members();
        Flags goals(members.size());
        std::vector<Index> rows(members.size());
        for (Index i = 0; i < members.size(); ++i) {
            const auto action = static_cast<Index>(known_.policy[members[i]]);
            goals[i] = use[table_.first_row[members[i]] + action] != RowUse::idle;
            rows[i] = graph_->first_row(i) + action;
        }
        head_for_goals(*graph_, rows_that_are(RowUse::idle), goals, rows, false);
        for (Index i = 0; i < members.size(); ++i) {
            known_.policy[members[i]] = rows[i] - graph_->first_row(i);
        }
    }

    /// Sets `index` to each member's place, as the `Model` needs.
    void number_members() {
        for (Index i = 0; i < members.size(); ++i) {
            index[members[i]] = i;
        }
    }

    [[nodiscard]] std::size_t num_states() const { return members.size(); }
    [[nodiscard]] std::size_t num_actions(std::size_t i) const { return table_.num_actions(members[i]); }
    [[nodiscard]] OutcomeView<LocalRow> outcomes(std::size_t i, std::size_t action) const {
        const auto whole = known_.outcomes(table_.first_row[members[i]] + static_cast<Index>(action));
        return {{this, whole.source}, whole.size()};
    }

    std::vector<Index> members;
    std::vector<Index> index; // for each state of the model, its number here, or `no_index` if it is not a member
    std::vector<RowUse> use;  // for each row of the model
    Survey survey;

private:
    /// A flag for each of the members' rows.
    template <std::predicate<Index> Test>
    Flags select_rows(const Test& test) const {
        Flags flags;
        flags.reserve(survey.rows);
        for (const Index state : members) {
            for (Index row = table_.first_row[state]; row < table_.first_row[state + 1]; ++row) {
                flags.push_back(test(row));
            }
        }
        return flags;
    }

    [[nodiscard]] Flags rows_that_are(RowUse wanted) const {
        return select_rows([&](Index row) { return use[row] == wanted; });
    }

    RowUse& use_of(Index graph_row) {
        const Index owner = graph_->owner(graph_row);
        return use[table_.first_row[members[owner]] + graph_row - graph_->first_row(owner)];
    }

    bool take_survey() {
        survey = {.seeds = std::move(survey.seeds)};
        survey.seeds.clear();
        std::pair best{false, -infinity}; // whether there is an exit, and the best worth
        for (const Index state : members) {
            std::pair own{false, -infinity};
            for (Index row = table_.first_row[state]; row < table_.first_row[state + 1]; ++row) {
                if (!survey_row(state, row, own)) {
                    return false;
                }
            }
            if (own > best) {
                best = own;
                survey.seeds.clear();
            }
            if (own == best) {
                survey.seeds.push_back(state);
            }
            survey.rows += table_.num_actions(state);
        }
        survey.can_exit = best.first;
        return true;
    }

    /// Raises `worth` as `take_survey` uses it. Returns false for a self-loop that may pay for ever.
    CELLWISE_INLINE bool survey_row(Index state, Index row, std::pair<bool, double>& worth) {
        bool moves_on = false;
        bool exits = false;
        bool trapped = false;
        double least = infinity;
        double most = -infinity;
        for (std::size_t at = table_.first_transition[row]; at < table_.first_transition[row + 1]; ++at) {
            const double p = table_.probability[at];
            const Index next = table_.next_state[at];
            const double reward = p == 0.0 ? 0.0 : known_.sign * table_.reward_at(row, at);
            least = (std::min)(least, reward);
            most = (std::max)(most, reward);
            if (p > 0.0 && index[next] != no_index) {
                moves_on = moves_on || next != state;
            } else if (p != 0.0) {
                const double value = p > 0.0 ? known_.value[next] : 0.0;
                exits = true;
                trapped = trapped || !is_finite(value);
                if (is_finite(value)) {
                    note_exit(reward, value, p > 0.0 ? known_.error[next] : 0.0);
                    worth = (std::max)(worth, {true, reward + value});
                }
            }
        }
        survey.transitions += table_.length(row);
        heartbeat_.tick(table_.length(row));
        survey.may_lose = survey.may_lose || least < 0.0;
        survey.borders_trap = survey.borders_trap || trapped;
        use[row] = trapped ? RowUse::forbidden : RowUse::kept;
        if (exits) {
            return true;
        }
        worth = (std::max)(worth, {false, most});
        const int kind = most <= 0.0    ? (least < 0.0 ? loses : 0)
                         : least >= 0.0 ? gains
                                        : classify(state, known_.outcomes(row)) & (gains | loses);
        if (kind == 0 && !moves_on) {
            use[row] = RowUse::idle;
        } else if (known_.gamma == 1.0) {
            use[row] = !moves_on ? RowUse::forbidden : kind == 0 ? RowUse::costless : RowUse::kept;
            survey.has_costless_rows = survey.has_costless_rows || kind == 0;
            survey.may_gain = survey.may_gain || (kind & gains) != 0;
            return moves_on || (kind & gains) == 0;
        }
        return true;
    }

    CELLWISE_INLINE void note_exit(double reward, double value, double error) {
        survey.may_lose = survey.may_lose || value < 0.0;
        survey.exit_size = (std::max)(survey.exit_size, std::abs(reward) + std::abs(value));
        survey.exit_error = (std::max)(survey.exit_error, error);
        if (error > survey.exit_share * tolerance_.at(value)) {
            survey.exit_share = error / tolerance_.at(value);
        }
    }

    /// Flags the costless rows that may be in an end component, or returns nothing if there is none.
    Flags rows_that_may_cycle() {
        ClosedSet closed(table_, index, heartbeat_);
        const auto is_costless = [&](Index row) { return use[row] == RowUse::costless; };
        if (!closed.find(members, is_costless)) {
            return {};
        }
        return select_rows([&](Index row) { return is_costless(row) && closed.keeps_in(row); });
    }

    /// Each costless row that now stays in its node gets the use `inner`. Returns false if a row that stays may gain.
    bool merge(const Partition& nodes, RowUse inner) {
        next_in_node_.resize(index.size());
        for (Index i = 0; i < members.size(); ++i) {
            next_in_node_[members[i]] = members[nodes.next_member(i)];
            merged_ = merged_ || !nodes.alone(i);
            for (Index row = table_.first_row[members[i]]; !nodes.alone(i) && row < table_.first_row[members[i] + 1];
                 ++row) {
                bool stays = use[row] <= RowUse::costless;
                for (std::size_t at = table_.first_transition[row]; stays && at < table_.first_transition[row + 1];
                     ++at) {
                    const double p = table_.probability[at];
                    const Index next = index[table_.next_state[at]];
                    stays = p == 0.0 || (p > 0.0 && next != no_index && nodes.node(next) == nodes.node(i));
                }
                if (stays && use[row] == RowUse::kept && (classify(members[i], known_.outcomes(row)) & gains) != 0) {
                    return false;
                }
                use[row] = !stays ? use[row] : use[row] == RowUse::costless ? inner : RowUse::forbidden;
                heartbeat_.tick(table_.length(row));
            }
        }
        return true;
    }

    /// A state that cannot be sure to leave or rest is worth minus infinity, provided that no cycle gains.
    bool set_aside_traps() {
        Flags allowed = graph_->select([&](Index row) { return use_of(row) != RowUse::forbidden; });
        Flags can_rest(members.size());
        for (Index row = 0; row < graph_->rows(); ++row) {
            can_rest[graph_->owner(row)] = can_rest[graph_->owner(row)] || use_of(row) == RowUse::idle;
        }
        const Flags safe = almost_sure_states(*graph_, allowed, can_rest);
        for (Index row = 0; row < graph_->rows(); ++row) {
            if (!allowed[row] && graph_->does(row, ends | moves)) {
                use_of(row) = RowUse::forbidden;
                survey.borders_trap = true;
            }
        }
        for (Index i = 0; i < members.size(); ++i) {
            if (!safe[i] && survey.may_gain) {
                return false;
            }
            known_.value[members[i]] = safe[i] ? 0.0 : -infinity;
        }
        return true;
    }

    Enclosure& known_;
    const PackedTable& table_;
    Tolerance tolerance_;
    Heartbeat& heartbeat_;
    std::optional<TransitionGraph> graph_;
    bool merged_ = false;
    std::vector<Index> next_in_node_; // for each state of the model, a circular list of its node's states
};

} // namespace cellwise::mdp::detail
