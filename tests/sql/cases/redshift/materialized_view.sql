-- dialect: redshift
-- about: a materialized view that refreshes itself
-- expect: ops.call.agent -> mart.agent.agent
-- expect: ops.call.topic -> mart.agent.topics
CREATE TABLE ops.call (agent INT, topic VARCHAR(20), began TIMESTAMP);

CREATE MATERIALIZED VIEW mart.agent BACKUP NO DISTSTYLE ALL AUTO REFRESH YES AS
SELECT agent, LISTAGG(topic, ',') WITHIN GROUP (ORDER BY began) AS topics FROM ops.call GROUP BY agent;
